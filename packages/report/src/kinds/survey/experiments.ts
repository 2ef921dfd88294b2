import type { Estimate } from "@sondage/core";
import type { OutcomeEffects, ReportedItem } from "@sondage/instruments";
import type { Block, Card, Section, Unit } from "../../document.ts";
import { estimateChart, estimateTable } from "../../estimates.ts";

/** An estimate's `by` holds its factor and level, and then any subgroup. */
const partsOf = (row: Estimate): [string, string][] => Object.entries(row.by ?? {});

/** Plain arms need no heading. */
const factorOf = (row: Estimate): string => (partsOf(row)[0]![0] === "arm" ? "" : partsOf(row)[0]![0]);

/** The treatment effects, with a card for each outcome. */
export function experimentSections(outcomes: OutcomeEffects[], items: ReportedItem[]): Section[] {
  if (outcomes.length === 0) return [];
  const note =
    "Each condition against its reference, with 95% intervals. " +
    "An effect on a model is a lead to test with people: its size, and even its sign, may differ.";
  return [
    {
      title: "Experiments",
      note,
      blocks: outcomes.map((outcome) => outcomeCard(outcome, items.find(({ id }) => id === outcome.item)!)),
    },
  ];
}

function outcomeCard({ experiment, sampled_stimuli, estimates }: OutcomeEffects, item: ReportedItem): Card {
  const overall = estimates.filter((row) => partsOf(row).length === 1);
  // A scale's mean says in one number what its shares say in several.
  const lead = estimates.some((row) => row.quantity === "arm_mean")
    ? "mean"
    : estimates[0]!.quantity.slice("arm_".length);
  const [meanUnit, effectUnit] = unitsOf(lead);
  const of = (rows: Estimate[], quantity: string) => rows.filter((row) => row.quantity === quantity);
  const subgroups = estimates.filter((row) => partsOf(row).length > 1);
  const names = [...new Set(subgroups.map((row) => partsOf(row)[1]![0]))];

  const bySubgroup = names.map((name): Block => {
    const rows = subgroups.filter((row) => partsOf(row)[1]![0] === name);
    const chart = effectChart(of(rows, `${lead}_effect`), lead);
    const gaps: Block = {
      type: "text",
      muted: true,
      text: `How each effect differs from that for ${name} ${partsOf(rows[0]!)[1]![1]}:`,
    };
    return {
      type: "details",
      title: `Effects by ${name}`,
      blocks: [chart, gaps, estimateTable(of(rows, `${lead}_effect_gap`), effectUnit)],
    };
  });
  const shares = lead === "share" ? [] : of(overall, "share_effect");
  const byOption: Block[] = [
    { type: "details", title: "Effects on each option", blocks: [effectChart(shares, "share")] },
  ];
  const tables = [
    estimateTable(of(overall, `arm_${lead}`), meanUnit),
    estimateTable(of(overall, `${lead}_effect`), effectUnit),
  ];
  const wordings = item.experiment?.wordings;
  const worded = Object.entries(wordings ?? {}).map(([arm, wording]) => `${arm}: ${wording}`);
  const conditions = estimateChart(of(overall, `arm_${lead}`), {
    unit: meanUnit,
    axis: `Each condition's ${lead.replaceAll("_", " ")}`,
    heading: (row) => [factorOf(row), row.level].filter(Boolean).join(": "),
    label: (row) => partsOf(row)[0]![1],
  });
  return {
    type: "card",
    title: wordings ? `${item.id}: a split ballot` : `${item.text} (${item.id}, in the experiment ${experiment})`,
    note: sampled_stimuli
      ? "The intervals treat the stimuli as a sample, so they also hold for others like them."
      : "Each condition has one wording, so the effects are those of these exact words.",
    blocks: [
      ...(wordings ? [{ type: "list" as const, items: worded }] : []),
      conditions,
      effectChart(of(overall, `${lead}_effect`), lead),
      { type: "details", title: "Each condition, and the effects, in figures", blocks: tables },
      ...(shares.length > 0 ? byOption : []),
      ...(bySubgroup.length > 0 ? [{ type: "details" as const, title: "By subgroup", blocks: bySubgroup }] : []),
    ],
  };
}

const unitsOf = (quantity: string): [Unit, Unit] =>
  quantity.includes("share") ? ["percent", "points"] : ["number", "number"];

function effectChart(effects: Estimate[], quantity: string): Block {
  const contrast = (row: Estimate) => `${partsOf(row)[0]![1]} vs ${row.reference}`;
  const subgroup = (row: Estimate) => partsOf(row)[1]?.[1];
  // The most specific label is the row's, and the rest make its heading.
  const labels = (row: Estimate) => [factorOf(row), contrast(row), row.level, subgroup(row)].filter(Boolean);
  return estimateChart(effects, {
    unit: unitsOf(quantity)[1],
    reference: 0,
    axis: `Difference in ${quantity.replaceAll("_", " ")}`,
    heading: (row) => labels(row).slice(0, -1).join(": "),
    label: (row) => labels(row).at(-1)!,
  });
}
