import type { Estimate } from "@sondage/core";
import type { OffTarget, TierResults } from "@sondage/materials";
import type { Block, Section } from "../../document.ts";
import { estimateChart, estimateTable } from "../../estimates.ts";
import { formatCount, formatInterval, formatNumber, formatValue } from "../../format.ts";
import { coefficientCards } from "./reliability.ts";

/** One kind of rater, with its share of the estimates. */
export interface Tier extends TierResults {
  estimates: Estimate[];
}

const VERDICTS = { recovered: "recovered", inconclusive: "inconclusive", not_recovered: "NOT recovered" };

/** A table with a row for each of each tier's findings, and a column that names the tier when there are two. */
function tierTable(tiers: Tier[], columns: string[], rowsOf: (tier: Tier) => string[][]): Block {
  if (tiers.length === 1) return { type: "table", columns, rows: rowsOf(tiers[0]!) };
  const rows = tiers.flatMap((tier) => rowsOf(tier).map((row) => [tier.name, ...row]));
  return { type: "table", columns: ["Raters", ...columns], rows };
}

/** The tiers' estimates of one quantity, with `group` naming the tier when there are two. */
function sideBySide(tiers: Tier[], quantity: string): Estimate[] {
  return tiers.flatMap(({ name, estimates }) =>
    estimates
      .filter((row) => row.quantity === quantity && row.group === null)
      .map((row) => ({ ...row, group: tiers.length > 1 ? name : null, source: undefined })),
  );
}

const seriesOf = (tiers: Tier[]) => (tiers.length > 1 ? (row: Estimate) => row.group! : undefined);

function marginSection(tiers: Tier[]): Section {
  const minimum = tiers[0]!.min_margin;
  const chart = estimateChart(sideBySide(tiers, "margin"), {
    unit: "number",
    label: (row) => `${row.level}, on ${row.term}`,
    series: seriesOf(tiers),
    reference: minimum,
    axis: "Margin over the nearest rival, in scale points. The line is the minimum.",
  });
  const columns = ["Condition", "Dimension", "Nearest rival", "Margin", "95% interval", "d", "Verdict"];
  const table = tierTable(tiers, columns, ({ recovery }) =>
    recovery.map((row) => [
      row.condition,
      row.dimension,
      row.nearest ?? "–",
      formatNumber(row.margin),
      formatInterval({ ...row, estimate: row.margin }, "number"),
      formatNumber(row.margin_d),
      VERDICTS[row.verdict],
    ]),
  );
  return {
    title: "Does each condition raise what it should?",
    note: `A target is recovered when its whole interval, against every rival, is above ${formatNumber(minimum)} points.`,
    blocks: [chart, table],
  };
}

function textsNeeded({ verdict, texts_needed, ci90_low }: OffTarget): string {
  if (verdict !== "inconclusive" || ci90_low === null) return "";
  return texts_needed === null ? "more raters" : formatCount(texts_needed);
}

function offTargetSection(tiers: Tier[]): Section {
  const columns = ["Dimension", "Comparison", "Difference", "90% interval", "Verdict", "Texts needed"];
  const table = tierTable(tiers, columns, ({ off_target }) =>
    off_target.map((row) => [
      row.dimension,
      `${row.condition_1} − ${row.condition_2}`,
      formatNumber(row.difference),
      formatInterval({ estimate: row.difference, ci_low: row.ci90_low, ci_high: row.ci90_high }, "number"),
      row.verdict === "different" ? "DIFFERENT" : row.verdict,
      textsNeeded(row),
    ]),
  );
  return {
    title: "Does anything else differ?",
    note:
      `Two levels are equivalent when the interval lies within ±${formatNumber(tiers[0]!.equivalence_bound)} points. ` +
      "They are different when the gap is too large for chance, allowing for the number of comparisons. " +
      "Texts needed is the number per level that gives an 80% chance of a verdict, if the difference stays as it is.",
    blocks: [table],
  };
}

function meansSection(tiers: Tier[]): Section {
  const several = new Set(tiers[0]!.by_condition.map((row) => row.factor)).size > 1;
  const cells = new Set(
    tiers
      .flatMap((tier) => tier.by_condition.filter((row) => several && row.factor === "condition"))
      .map((row) => row.condition),
  );
  const means = sideBySide(tiers, "mean");
  const chart = (rows: Estimate[]): Block =>
    estimateChart(
      rows.toSorted((a, b) => a.term.localeCompare(b.term, "en")),
      {
        unit: "number",
        heading: (row) => row.term,
        series: seriesOf(tiers),
        domain: tiers[0]!.scale,
        axis: "Mean rating",
      },
    );
  const effects = ["contrast", "interaction"].flatMap((quantity) => sideBySide(tiers, quantity));
  const named = effects.map((row) =>
    row.quantity === "contrast" ? { ...row, level: `${row.level} − ${row.reference}` } : row,
  );
  const blocks = [chart(means.filter((row) => !cells.has(row.level!)))];
  if (several)
    blocks.push({
      type: "details",
      title: "Every cell",
      blocks: [chart(means.filter((row) => cells.has(row.level!)))],
    });
  if (named.length > 0)
    blocks.push({ type: "details", title: "Contrasts and interactions", blocks: [estimateTable(named)] });
  return { title: "Mean ratings", detail: tiers.some((tier) => tier.recovery.length > 0), blocks };
}

function agreementSection(tiers: Tier[]): Section {
  const headline = tierTable(
    tiers,
    ["Dimension", "ICC, one rater", "95% interval", "ICC, their mean", "Ordinal alpha"],
    (tier) =>
      tier.counts.map(({ dimension }) => {
        const [one, mean, alpha] = ["ICC2", "ICC2k", "ordinal"].map((level) =>
          tier.estimates.find((row) => row.term === dimension && row.level === level && row.quantity !== "mean"),
        );
        const figure = (row?: Estimate): string => formatNumber(row?.estimate);
        return [
          dimension,
          figure(one),
          formatInterval(one ?? { estimate: null }, "number"),
          figure(mean),
          figure(alpha),
        ];
      }),
  );
  const components = tierTable(
    tiers,
    ["Dimension", "Text", "Rater", "Rater × condition", "Residual", "Raters are"],
    (tier) =>
      tier.variance_components.map(({ dimension, unit, rater, rater_by_cell, residual, raters }) => [
        dimension,
        ...[unit, rater, rater_by_cell, residual].map((variance) => formatValue(variance, "number")),
        raters,
      ]),
  );
  const all = tiers.map(
    ({ name, estimates, counts }): Block => ({
      type: "details",
      title: `${name}: every coefficient`,
      blocks: coefficientCards(estimates, counts),
    }),
  );
  return {
    title: "Agreement among raters",
    detail: true,
    blocks: [headline, ...all, { type: "details", title: "Variance components", blocks: [components] }],
  };
}

export function ratingSections(tiers: Tier[]): Section[] {
  if (tiers.length === 0) return [];
  return [
    ...(tiers.some((tier) => tier.recovery.length > 0) ? [marginSection(tiers)] : []),
    ...(tiers.some((tier) => tier.off_target.length > 0) ? [offTargetSection(tiers)] : []),
    meansSection(tiers),
    agreementSection(tiers),
  ];
}
