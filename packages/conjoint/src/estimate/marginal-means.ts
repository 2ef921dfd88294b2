import type { Estimate } from "@sondage/core";
import { linearContrasts, type Regression, tPValue } from "@sondage/stats";
import type { Choices } from "../data/choices.ts";
import type { Category } from "../data/columns.ts";
import { fitSample, type Sample, tally, UNKNOWN } from "../data/sample.ts";

/** The mean outcome of the profiles that show each level. In a forced choice, `p_value` tests it against chance. */
export function estimateMarginalMeans(choices: Choices): Estimate[] {
  const chance = chanceOf(choices);
  return choices.attributes
    .slice(0, choices.reported)
    .flatMap((attribute) => levelMeans("marginal_mean", choices, attribute).estimates)
    .map((row) => (choices.binary ? asProbability(row, chance) : row));
}

/** The mean outcome at each level of a column, and the model behind them. */
export function levelMeans(
  quantity: string,
  sample: Sample,
  column: Category,
): { estimates: Estimate[]; fit: Regression } {
  const fit = fitSample(sample, [column]);
  const { clusters } = tally(sample, column);
  const results = linearContrasts(
    fit,
    column.levels.map((_, level) => [{ term: 0, level, weight: 1 }]),
  );
  const estimates = results.map(({ p_value, ...result }, level) => ({
    quantity,
    term: column.name,
    level: column.levels[level]!,
    group: null,
    ...(clusters[level]! > 1 ? result : { ...UNKNOWN, estimate: result.estimate }),
    n: clusters[level]!,
    method: fit.se,
  }));
  return { estimates, fit };
}

export function meanOutcome({ outcome, weights }: Sample): number {
  let sum = 0;
  let total = 0;
  for (let row = 0; row < outcome.length; row++) {
    if (Number.isNaN(outcome[row])) continue;
    const weight = weights ? weights[row]! : 1;
    sum += weight * outcome[row]!;
    total += weight;
  }
  return sum / total;
}

/** 1/k, if the mean is exactly that of choosing one of k profiles. */
function chanceOf(choices: Choices): number | undefined {
  const profiles = 1 / meanOutcome(choices);
  return !choices.none && Math.abs(profiles - Math.round(profiles)) < 1e-9 ? 1 / Math.round(profiles) : undefined;
}

/** Keeps the interval within 0 and 1. */
export function asProbability(row: Estimate, chance?: number): Estimate {
  if (row.std_error === null) return row;
  const bounded = { ...row, ci_low: Math.max(0, row.ci_low!), ci_high: Math.min(1, row.ci_high!) };
  if (chance === undefined || row.std_error < 1e-12) return bounded;
  return { ...bounded, p_value: tPValue((row.estimate! - chance) / row.std_error, row.df!) };
}
