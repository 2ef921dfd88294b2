import type { Estimate } from "@sondage/core";
import { tPValue, tQuantile } from "../distributions.ts";
import { tInterval } from "../interval.ts";
import { type EstimateFields, onScale } from "../survey/estimates.ts";
import { allowForUnseen } from "../survey/linearise.ts";
import { allowingForUnanimity, type CorrectedMean } from "./correct-means.ts";
import { covarianceOf, type MixedMean } from "./mixed-sample.ts";

export type SourcedFields = EstimateFields & Required<Pick<Estimate, "source">>;

type Source = keyof CorrectedMean;

const SOURCES = ["corrected", "human", "synthetic"] as const;

/** How many times more people it would take to be as precise without the model, over all of these outcomes. */
export function precisionGain(means: readonly CorrectedMean[]): number {
  const total = (source: Source) => means.reduce((sum, mean) => sum + covarianceOf(mean[source]), 0);
  return total("corrected") > 1e-12 * total("human") ? total("human") / total("corrected") : 1;
}

/** A pilot on which the model was never wrong does not show that it never is. ppi_py makes no such allowance. */
function intervalVariance(mean: CorrectedMean, source: Source): number {
  const { kish, df, allowance = 0 } = mean[source];
  const variance = covarianceOf(mean[source]);
  const mayFlatter = source === "corrected" && Number.isFinite(df);
  return allowance + (mayFlatter ? allowForUnseen(variance, covarianceOf(mean.human), kish) : variance);
}

function fields(mean: CorrectedMean, source: Source, interval: string): SourcedFields {
  const { estimate, n, kish, df } = mean[source];
  const bounds = tInterval(estimate, Math.sqrt(intervalVariance(mean, source)), df);
  return {
    ...bounds,
    std_error: bounds.std_error === null ? null : Math.sqrt(covarianceOf(mean[source])),
    n,
    method: source === "corrected" ? `ppi++, ${interval}` : interval,
    source,
    n_eff: Math.round(kish * (source === "corrected" ? precisionGain([mean]) : 1) * 1e6) / 1e6,
  };
}

const intervalName = ({ df }: MixedMean): string => (Number.isFinite(df) ? "t" : "normal");

/** The corrected, human-only and synthetic-only figures for a mean. */
export function correctedMeanEstimates(mean: CorrectedMean): SourcedFields[] {
  return SOURCES.map((source) => fields(mean, source, intervalName(mean[source])));
}

/** The same for the mean of a scale. Its intervals stay on the scale, and always have some width. */
export function correctedScaleEstimates(mean: CorrectedMean, [low, high]: readonly [number, number]): SourcedFields[] {
  return correctedMeanEstimates(allowingForUnanimity(mean)).map((row) => {
    if (row.estimate === null) return row;
    // A correction can overshoot the scale's end. Its interval moves back with it.
    const estimate = Math.min(high, Math.max(low, row.estimate));
    const moved = (bound: number | null) => (bound === null ? null : bound + estimate - row.estimate!);
    return onScale({ ...row, estimate, ci_low: moved(row.ci_low), ci_high: moved(row.ci_high) }, [low, high]);
  });
}

/** The same for a difference, each with a test of no difference. */
export function correctedEffectEstimates(effect: CorrectedMean): SourcedFields[] {
  return correctedMeanEstimates(effect).map((row) => {
    const variance = intervalVariance(effect, row.source);
    const testable = row.std_error !== null && variance > 0;
    return { ...row, p_value: testable ? tPValue(row.estimate! / Math.sqrt(variance), effect[row.source].df) : null };
  });
}

/** The same for each option of one item. A corrected share below 0 becomes 0, and the others are scaled to make up. */
export function correctedShareEstimates(shares: readonly CorrectedMean[]): SourcedFields[][] {
  const gain = precisionGain(shares);
  const total = (bound: (share: number) => number) =>
    shares.reduce((sum, each) => sum + bound(each.corrected.estimate), 0);
  const excess = shares.length > 1 ? total((share) => Math.max(0, share)) / total((share) => share) : 1;
  return shares.map((share) =>
    SOURCES.map((source) => {
      const row = fields(share, source, "wilson");
      if (row.estimate === null) return row;
      const corrected = source === "corrected";
      const estimate = Math.min(1, Math.max(0, row.estimate / (corrected ? excess : 1)));
      if (row.std_error === null) return { ...row, estimate };
      const { kish, df } = share[source];
      const bounds = scoreInterval(estimate, intervalVariance(share, source), kish * (corrected ? gain : 1), df);
      return { ...row, estimate, ...bounds };
    }),
  );
}

/** Wilson's interval with the estimate's own variance in place of p(1−p)/n. It stays in [0, 1], and has some width. */
function scoreInterval(share: number, variance: number, size: number, df: number) {
  const critical = tQuantile(0.975, df);
  const pull = critical ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const half = Math.sqrt(critical ** 2 * variance + pull ** 2 / 4) / (1 + pull);
  return { ci_low: Math.max(0, Math.min(share, centre - half)), ci_high: Math.min(1, Math.max(share, centre + half)) };
}
