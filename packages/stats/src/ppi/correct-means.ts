import { range } from "@sondage/core";
import { sampleVariance } from "simple-statistics";
import { unanimityAllowance } from "../survey/estimates.ts";
import { addMeans, covarianceOf, type MixedMean, type MixedSample, mixedMean } from "./mixed-sample.ts";

/** One outcome by row; `NaN` where there is none. `human` is read for the people only. */
export interface MixedOutcome {
  human: ArrayLike<number>;
  predicted: ArrayLike<number>;
}

export type CorrectedMean = Record<"human" | "synthetic" | "corrected", MixedMean>;

/** With fewer people than this, intervals tend to fall short of 95%. */
export const FEW_PEOPLE = 50;

/**
 * PPI++ (Angelopoulos, Duchi and Zrnic 2023): θ = ȳ − λ(f̄ − ḡ), where f is predicted for the people and g for the
 * personas. Both come from one procedure, so f̄ − ḡ is pure sampling error, however biased the model. Each mean uses
 * the rows that it has: a person whose prediction failed still counts in ȳ, and a filtered item is three ratios.
 *
 * The outcomes share the λ that minimises their summed variance, so the shares of one item still sum to 1.
 */
export function correctMeans(
  sample: MixedSample,
  outcomes: readonly MixedOutcome[],
  options: { rows?: readonly number[]; lambda?: number } = {},
): { lambda: number; means: CorrectedMean[] } {
  const rows = options.rows ?? range(sample.design.length);
  const people = rows.filter((row) => sample.isPerson[row]);
  const personas = rows.filter((row) => !sample.isPerson[row]);
  const large = sample.textbook && people.length >= FEW_PEOPLE;

  let covariance = 0;
  let variance = 0;
  let noise = 0;
  const parts = outcomes.map(({ human, predicted }) => {
    const y = mixedMean(sample, human, people, large);
    const f = mixedMean(sample, predicted, people, large);
    const g = mixedMean(sample, predicted, personas, large);
    if (y.n < 3 || f.n < 3 || g.n < 2) return { y, g, error: null };
    const error = addMeans(f, -1, g);
    noise += 1e-20 * f.estimate ** 2;
    if (sample.textbook) {
      const pooled = rows.map((row) => predicted[row]!).filter((value) => !Number.isNaN(value));
      covariance += covarianceOf(y, f) * (large ? 1 : Math.sqrt((1 - 1 / y.n) * (1 - 1 / f.n)));
      variance += sampleVariance(pooled) * (1 / f.n + 1 / g.n);
    } else {
      covariance += covarianceOf(y, error);
      variance += covarianceOf(error);
    }
    return { y, g, error };
  });

  // Constant predictions vary by rounding noise alone, which would give an arbitrary ratio.
  const lambda = options.lambda ?? (variance > noise ? Math.min(1, Math.max(0, covariance / variance)) : 0);
  const means = parts.map(({ y, g, error }) => ({
    human: y,
    synthetic: g,
    corrected: error ? addMeans(y, -lambda, error) : y,
  }));
  return { lambda, means };
}

/** For an outcome in steps of 1, on which nearly all may agree. A dissenter whom the pilot missed is not corrected for. */
export function allowingForUnanimity({ human, synthetic, corrected }: CorrectedMean): CorrectedMean {
  const allowanceOf = (mean: MixedMean) =>
    unanimityAllowance({ intervalVariance: covarianceOf(mean), kish: mean.kish });
  const allowance = allowanceOf(human);
  return {
    human: { ...human, allowance },
    synthetic: { ...synthetic, allowance: allowanceOf(synthetic) },
    corrected: { ...corrected, allowance },
  };
}

/** `a − b` for two arms or subgroups of one sample. */
export function correctedDifference(a: CorrectedMean, b: CorrectedMean): CorrectedMean {
  function difference(source: keyof CorrectedMean): MixedMean {
    const [first, second] = [a[source], b[source]];
    const [u, v] = [covarianceOf(first), covarianceOf(second)];
    const welch = (u + v) ** 2 / (u ** 2 / first.df + v ** 2 / second.df);
    const df = Number.isNaN(welch) ? Math.min(first.df, second.df) : welch;
    const allowance = (first.allowance ?? 0) + (second.allowance ?? 0);
    return { ...addMeans(first, -1, second), n: first.n + second.n, kish: first.kish + second.kish, df, allowance };
  }
  return { human: difference("human"), synthetic: difference("synthetic"), corrected: difference("corrected") };
}
