import type { Analysis } from "@sondage/core";
import { estimateChart } from "../../estimates.ts";
import { formatCount } from "../../format.ts";
import { type Findings, notBenchmarked } from "./conjoint.ts";
import { folded, groupColumns, pick } from "./parts.ts";

export function maxDiffFindings(analysis: Analysis, { synthetic }: { synthetic: boolean }): Findings {
  const scores = pick(analysis, "maxdiff_score");
  const order = new Map(scores.map((row, rank) => [row.level, rank]));
  const subgroups = groupColumns(analysis).map((by) => {
    const rows = pick(analysis, "maxdiff_score", by).toSorted((a, b) => order.get(a.level)! - order.get(b.level)!);
    return {
      title: `Scores by ${by}`,
      blocks: [estimateChart(rows, { unit: "number", reference: 0, series: (row) => row.by![by]! })],
    };
  });
  return {
    verdict: {
      tone: synthetic ? "caution" : "neutral",
      headline: `"${scores[0]?.level}" has the highest score, and "${scores.at(-1)?.level}" the lowest`,
      lines: synthetic ? [notBenchmarked] : [],
    },
    facts: [{ label: "Items", value: formatCount(scores.length) }],
    sections: [
      {
        title: "Scores",
        note: "Times picked as best, less times picked as worst, for each time shown: from −1 to 1. Lines are 95% intervals.",
        blocks: [
          estimateChart(scores, { unit: "number", reference: 0 }),
          folded("Utilities", pick(analysis, "maxdiff_utility"), "number"),
        ],
      },
      {
        title: "Shares",
        note: "The scores rescaled to add up to 100%.",
        blocks: [estimateChart(pick(analysis, "maxdiff_share"), { unit: "percent", bars: true })],
      },
      ...subgroups,
    ],
  };
}
