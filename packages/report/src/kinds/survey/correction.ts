import { type Analysis, counted, type Estimate, groupBy } from "@sondage/core";
import type { Correction as Analysed, ReportedItem } from "@sondage/instruments";
import type { Block, Card, Grid, Section, Verdict } from "../../document.ts";
import { estimateChart, estimateTable } from "../../estimates.ts";
import { formatCount, formatP, formatPercent } from "../../format.ts";
import { gainTable } from "../corrected-table.ts";
import { questionCard } from "./question-card.ts";

export type Correction = Omit<Analysed, keyof Analysis>;

const SERIES = { corrected: "Corrected", human: "People alone", synthetic: "Model alone" };

const series = (row: Estimate): string => SERIES[row.source!];

export function correctionVerdict({ people, gains, assumption, sample, slight }: Correction): Verdict {
  const ratios = gains.map((gain) => gain.worth / gain.people);
  const [least, most] = [Math.min(...ratios), Math.max(...ratios)].map((ratio) =>
    formatPercent(Math.max(0, ratio - 1), 0),
  );
  const added = slight
    ? "The model added almost nothing, so the corrected figures are in effect the people's own."
    : `The model added ${least === most ? most : `from ${least} to ${most}`} to their effective sample.`;
  return {
    tone: sample === "convenience" || slight ? "caution" : "neutral",
    headline: `Use the corrected figures, which rest on ${counted(people, "person", "people")}.`,
    lines: [added, assumption, "All uncorrected figures describe the model and its personas, not a population."],
  };
}

function chartsOf(estimates: Estimate[]): Block[] {
  const kinds = groupBy(estimates, (row) => `${row.quantity.split("_")[1]} ${row.level === null}`);
  return [...kinds.values()].map((rows) => {
    const [{ level, reference }] = rows as [Estimate];
    const heading = rows.some((row) => row.group) ? (row: Estimate) => row.group ?? "Everyone" : undefined;
    const common = { series, heading, label: (row: Estimate) => row.level ?? "Mean" };
    if (reference === undefined) return estimateChart(rows, { ...common, unit: level === null ? "number" : "percent" });
    const axis = "Difference from the first arm or level";
    return estimateChart(rows, { ...common, unit: level === null ? "number" : "points", reference: 0, axis });
  });
}

function itemCard({ id, text, experiment }: ReportedItem, estimates: Estimate[], { by }: Correction): Card {
  const factors = experiment ? ["arm", ...Object.keys(experiment.factors)] : [];
  const inSubgroup = (row: Estimate): boolean => Object.keys(row.by ?? {}).some((name) => !factors.includes(name));
  const subgroups = estimates.filter(inSubgroup);
  const blocks = chartsOf(estimates.filter((row) => !inSubgroup(row)));
  if (subgroups.length > 0) blocks.push({ type: "details", title: `By ${by.join(", ")}`, blocks: chartsOf(subgroups) });
  blocks.push({ type: "details", title: "Figures", blocks: [estimateTable(estimates)] });
  return questionCard(text, id, blocks);
}

function gainBlocks({ gains, group_gains }: Correction): Block[] {
  const groups: Block = { type: "details", title: "In each group", blocks: [gainTable(group_gains)] };
  return group_gains.length > 0 ? [gainTable(gains), groups] : [gainTable(gains)];
}

function balanceTable({ balance }: Correction): Grid {
  return {
    type: "table",
    columns: ["Attribute", "Level", "People", "Pilot", "As weighted", "Panel", "p"],
    rows: balance.flatMap(({ attribute, raked, p_value, levels }) =>
      levels.map(({ level, people, pilot, weighted, panel }, index) => [
        index === 0 ? `${attribute}${raked ? " (raked)" : ""}` : "",
        level,
        formatCount(people),
        ...[pilot, weighted, panel].map((share) => formatPercent(share)),
        index === 0 ? formatP(p_value) : "",
      ]),
    ),
  };
}

/** Each corrected figure beside the people's own and the model's own, and then what the correction rests on. */
export function correctionSections(
  correction: Correction,
  estimates: Estimate[],
  items: readonly ReportedItem[],
): Section[] {
  const byItem = groupBy(estimates, (row) => row.term);
  const cards = items.flatMap((item) => (byItem.has(item.id) ? itemCard(item, byItem.get(item.id)!, correction) : []));
  const balance: Block[] = correction.balance.length > 0 ? [balanceTable(correction)] : [];
  return [
    {
      title: "Corrected with people",
      note: "The model's error is measured on the pilot's people and removed (PPI++). Lines are 95% intervals; the model's own leaves out its error.",
      blocks: cards,
    },
    {
      title: "What the model added",
      note: "Worth is how many people it would take to be as precise without the model. A weight of 0 ignores the model.",
      blocks: gainBlocks(correction),
    },
    { title: "The pilot against the panel", note: correction.assumption, detail: true, blocks: balance },
  ].filter((section) => section.blocks.length > 0);
}
