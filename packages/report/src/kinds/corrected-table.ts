import type { CorrectedTable, Gain } from "@sondage/instruments";
import type { Grid, Report } from "../document.ts";
import { estimateTable } from "../estimates.ts";
import { formatCount, formatNumber } from "../format.ts";

export function gainTable(gains: Gain[]): Grid {
  return {
    type: "table",
    columns: ["Item", "Group", "People", "Personas", "Model's weight", "Worth"],
    rows: gains.map(({ term, group, people, personas, lambda, worth }) => [
      term,
      group ?? "all",
      formatCount(people),
      formatCount(personas),
      formatNumber(lambda),
      formatCount(worth),
    ]),
  };
}

/** For a table of the user's own. */
export function correctedTableReport(result: CorrectedTable, title: string): Report {
  const unit = result.estimates.some((row) => row.level !== null) ? "percent" : "number";
  const estimates = estimateTable(
    result.estimates.map((row) => ({ ...row, quantity: "" })),
    unit,
  );
  const sections = [
    {
      title: "Estimates",
      note: "Use the corrected figures. The synthetic ones describe the model, not a population.",
      blocks: [estimates],
    },
    { title: "What the model added", blocks: [gainTable(result.gains)] },
  ];
  return { title, kind: "Correction", source: "supplied", warnings: result.warnings, sections };
}
