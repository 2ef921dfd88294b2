import { counted, type Estimate, groupBy } from "@sondage/core";
import type { RatingCounts, Reliability } from "@sondage/stats";
import type { Block, Grid, Report } from "../../document.ts";
import { formatCount, formatInterval, formatNumber } from "../../format.ts";

const MEANINGS = new Map([
  ["ICC1", "One rater; each unit has its own raters"],
  ["ICC2", "One rater; absolute agreement"],
  ["ICC3", "One rater; consistency"],
  ["ICC1k", "The raters' mean; each unit has its own raters"],
  ["ICC2k", "The raters' mean; absolute agreement"],
  ["ICC3k", "The raters' mean; consistency"],
  ["fleiss", "Exact agreement beyond chance"],
  ["cohen", "The same, allowing for each rater's own habits"],
  ["cohen_linear", "With credit for near misses"],
  ["cohen_quadratic", "With more credit for near misses"],
]);

const isCoefficient = (row: Estimate): boolean => ["icc", "alpha", "kappa"].includes(row.quantity);

function coefficientTable(estimates: Estimate[]): Grid {
  return {
    type: "table",
    columns: ["Coefficient", "Estimate", "95% interval", "What it measures"],
    rows: estimates.map((row) => [
      row.quantity === "icc" ? row.level! : `${row.quantity} (${row.level})`,
      formatNumber(row.estimate, 3),
      formatInterval(row, "number"),
      MEANINGS.get(row.level!) ?? `Krippendorff's, for ${row.level} ratings`,
    ]),
  };
}

/** Every coefficient, with a card for each dimension. */
export function coefficientCards(estimates: Estimate[], counts: RatingCounts[]): Block[] {
  const byDimension = groupBy(estimates.filter(isCoefficient), (row) => row.term);
  return counts.map(({ dimension, n_units, n_raters, n_complete, n_missing }) => ({
    type: "card",
    title: dimension,
    note:
      `${counted(n_units, "unit")} and ${counted(n_raters, "rater")}; ${formatCount(n_complete)} rated by all; ` +
      `${counted(n_missing, "rating")} missing.`,
    blocks: [coefficientTable(byDimension.get(dimension) ?? [])],
  }));
}

export function reliabilityFindings({ estimates, counts }: Reliability): Pick<Report, "sections"> {
  return { sections: [{ title: "Agreement among raters", blocks: coefficientCards(estimates, counts) }] };
}
