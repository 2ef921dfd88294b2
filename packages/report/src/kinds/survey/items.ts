import { type Counts, type Estimate, groupBy } from "@sondage/core";
import type { ReportedItem } from "@sondage/instruments";
import type { Block, Card, Quotes, Section, Unit } from "../../document.ts";
import { estimateChart } from "../../estimates.ts";
import { formatCount, formatInterval, formatValue } from "../../format.ts";
import { countsText } from "../../run.ts";
import { questionCard } from "./question-card.ts";

/** One item's results. `estimates` holds the overall ones and those of each model and subgroup. */
export interface ItemResults {
  item: ReportedItem;
  counts: Counts;
  estimates: Estimate[];
  /** People's shares, where a benchmark has them. */
  human?: Estimate[];
  /** A few of its open answers. */
  samples: Quotes["quotes"];
}

const AXES: Record<string, string> = {
  share_first: "Ranked first",
  share_top: "Ranked among the top",
  mean_rank: "Mean rank (1 is first)",
};

const unitOf = (quantity: string): Unit => (quantity.startsWith("share") ? "percent" : "number");

const isOverall = (row: Estimate): boolean => row.group === null;
const isMean = (row: Estimate): boolean => row.quantity === "mean" && row.level === null;

/** What a measure is called beside the item's others. The part of a JSON answer follows the item's id in the term. */
function measureName({ term, quantity, level }: Estimate, id: string): string {
  const what = AXES[quantity] ?? (quantity === "share" || level !== null ? null : "Mean");
  return [term.slice(id.length + 1), what, level].filter(Boolean).join(": ");
}

function withInterval(row: Estimate): string {
  const unit = unitOf(row.quantity);
  return formatValue(row.estimate, unit) + (row.ci_low === null ? "" : ` (${formatInterval(row, unit)})`);
}

const beside = (human: Estimate[]) =>
  human.length > 0 && { series: (row: Estimate) => (row.source ? "People" : "Panel") };

function overallBlocks({ item, estimates, human = [] }: ItemResults): Block[] {
  const overall = estimates.filter(isOverall);
  const sets = groupBy(
    overall.filter((row) => !isMean(row)),
    (row) => `${row.term} ${row.quantity}`,
  );
  const charts = [...sets.values()].map((rows) => {
    const { term, quantity } = rows[0]!;
    const axis = term === item.id ? AXES[quantity] : term.slice(item.id.length + 1);
    return estimateChart([...rows, ...human], {
      unit: unitOf(quantity),
      bars: quantity !== "mean_rank" && quantity !== "quantile",
      axis,
      ...beside(human),
    });
  });
  const scores = item.scores?.filter((score) => score !== null);
  const scale = scores?.length ? `, on a scale from ${Math.min(...scores)} to ${Math.max(...scores)}` : "";
  const unscored = item.options?.filter((_, index) => item.scores?.[index] === null) ?? [];
  const without = unscored.length > 0 ? `, without ${unscored.map((label) => `"${label}"`).join(" or ")}` : "";
  const means = overall.filter(isMean).map(
    (row): Block => ({
      type: "text",
      text: `${measureName(row, item.id)} ${withInterval(row)}${scale}${without}.`,
      muted: charts.length > 0,
    }),
  );
  return [...charts, ...means];
}

function subgroupBlocks({ item, estimates }: ItemResults, title: string): Block[] {
  const groups = [
    ...groupBy(
      estimates.filter((row) => !isOverall(row)),
      (row) => row.group,
    ).values(),
  ];
  if (groups.length === 0) return [];
  const split = (row: Estimate) => Object.entries(row.by!)[0]!;
  const means = groups.flatMap((rows) => rows.filter((row) => isMean(row) && row.term === item.id));
  const chart = estimateChart(means, {
    unit: "number",
    axis: "Mean",
    heading: (row) => split(row)[0],
    label: (row) => split(row)[1],
  });
  const table: Block = {
    type: "table",
    columns: ["Subgroup", "n", ...groups[0]!.map((row) => measureName(row, item.id))],
    rows: groups.map((rows) => [split(rows[0]!).join(": "), formatCount(rows[0]!.n), ...rows.map(withInterval)]),
  };
  return [{ type: "details", title, blocks: means.length > 0 ? [chart, table] : [table] }];
}

function itemCard(results: ItemResults): Card {
  const { item, counts, samples } = results;
  const pooled = item.experiment ? " All the experiment's arms together." : "";
  const blocks: Block[] =
    counts.valid > 0 ? [...overallBlocks(results), ...subgroupBlocks(results, "By subgroup")] : [];
  if (samples.length > 0) blocks.push({ type: "quotes", quotes: samples });
  return questionCard(item.text, `${item.id}: ${countsText(counts)}.${pooled}`, blocks);
}

/** The rows of a matrix side by side: their means if they have them, and their shares. */
function matrixCard(rows: ItemResults[]): Card {
  const { id, text } = rows[0]!.item.matrix!;
  const names = new Map(rows.map(({ item }) => [item.id, item.matrix!.row]));
  const overall = rows.flatMap(({ estimates }) => estimates.filter(isOverall));
  const rowOf = (row: Estimate) => names.get(row.term)!;
  const human = rows.flatMap((row) => row.human ?? []);
  const shares = estimateChart([...overall.filter((row) => !isMean(row)), ...human], {
    unit: "percent",
    bars: true,
    heading: rowOf,
    ...beside(human),
  });
  const points = rows[0]!.item.options?.flatMap((label, index) => {
    const score = rows[0]!.item.scores?.[index];
    return typeof score === "number" ? { label, score } : [];
  });
  points?.sort((a, b) => a.score - b.score);
  const [low, high] = [points?.[0], points?.at(-1)];
  const blocks: Block[] =
    low && high
      ? [
          estimateChart(overall.filter(isMean), {
            unit: "number",
            label: rowOf,
            domain: [low.score, high.score],
            axis: `Mean, from ${low.score} (${low.label}) to ${high.score} (${high.label})`,
          }),
          { type: "details", title: "Each row's shares", blocks: [shares] },
        ]
      : [shares];
  const bySubgroup = rows.flatMap((row) => subgroupBlocks(row, row.item.matrix!.row));
  if (bySubgroup.length > 0) blocks.push({ type: "details", title: "By subgroup", blocks: bySubgroup });
  const valid = rows.map(({ counts }) => counts.valid);
  const range = [...new Set([Math.min(...valid), Math.max(...valid)])].map(formatCount).join(" to ");
  return questionCard(text, `${id}: ${range} valid answers to each row.`, blocks);
}

/** A card for each item, in a section for each round. The rounds on `path` come first, in its order. */
export function itemSections(items: ItemResults[], path: string[] = []): Section[] {
  const stepOf = ({ item }: ItemResults) => (path.includes(item.round) ? path.indexOf(item.round) : path.length);
  const rounds = groupBy(
    [...items].sort((a, b) => stepOf(a) - stepOf(b)),
    ({ item }) => item.round,
  );
  const note =
    "Of the valid answers, with 95% intervals. An interval covers what this model would give over the whole persona " +
    "source. It leaves out the model's own error, so it is not a margin of error.";
  return [...rounds].map(([round, own], index) => {
    const units = groupBy(own, ({ item }) => item.matrix?.id ?? item.id);
    const blocks = [...units.values()].map((rows) => (rows[0]!.item.matrix ? matrixCard(rows) : itemCard(rows[0]!)));
    const estimated = index === 0 && items.some(({ estimates }) => estimates.length > 0);
    return {
      title: rounds.size > 1 ? `Answers in round ${round}` : "Answers",
      note: estimated ? note : undefined,
      blocks,
    };
  });
}
