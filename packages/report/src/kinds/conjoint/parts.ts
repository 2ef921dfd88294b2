import type { ConjointAnalysis, JointTest } from "@sondage/conjoint";
import type { Analysis, Estimate } from "@sondage/core";
import type { Block, Grid, Section, Unit } from "../../document.ts";
import { type ChartOptions, estimateChart, estimateTable } from "../../estimates.ts";
import { formatNumber, formatP } from "../../format.ts";

/** The overall estimates of one quantity, or those within the groups of a column. */
export function pick({ estimates }: Analysis, quantity: string, by?: string): Estimate[] {
  return estimates.filter((row) => row.quantity === quantity && Object.keys(row.by ?? {})[0] === by);
}

/** The columns that the estimates are grouped by. */
export function groupColumns({ estimates }: Analysis): string[] {
  return [...new Set(estimates.flatMap((row) => Object.keys(row.by ?? {})))];
}

export const effectUnit = ({ outcome }: ConjointAnalysis): Unit => (outcome === "choice" ? "points" : "number");
export const meanUnit = ({ outcome }: ConjointAnalysis): Unit => (outcome === "choice" ? "percent" : "number");

/** The dot-and-interval plot, with the levels under their attributes. */
export function levelChart(estimates: Estimate[], options: ChartOptions): Block {
  const label = (row: Estimate) => (row.method === "reference" ? `${row.level} (reference)` : (row.level ?? row.term));
  return estimateChart(estimates, { heading: (row) => row.term, label, ...options });
}

export function folded(title: string, estimates: Estimate[], unit: Unit): Block {
  return { type: "details", title, blocks: [estimateTable(estimates, unit)] };
}

/** The section, unless it has no estimates to show. */
export function ifAny(estimates: readonly unknown[], section: () => Section): Section[] {
  return estimates.length > 0 ? [section()] : [];
}

const HYPOTHESES: Record<string, (term: string) => string> = {
  attribute: (term) => `${term} has no effect`,
  subgroup_effects: (term) => `The effects are the same for every ${term}`,
  subgroup_effects_and_means: () => "…and so is the mean outcome",
  subgroup_nested_f: () => "…by the classical F test, which ignores clustering",
  profile_position: () => "A profile's position does not matter",
  position_effects: () => "The effects are the same in every position",
  carry_over: () => "The effects are the same in earlier and later tasks",
  attribute_order: (term) => `${term} counts the same high and low in the list`,
};

export function testTable(tests: JointTest[]): Grid {
  return {
    type: "table",
    columns: ["Hypothesis", "F", "df", "p"],
    rows: tests.map(({ test, term, f, df1, df2, p_value }) => [
      HYPOTHESES[test]!(term),
      formatNumber(f),
      df1 === null ? "–" : `${df1}, ${formatNumber(df2, 0)}`,
      formatP(p_value),
    ]),
  };
}
