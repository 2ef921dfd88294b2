import type { Estimate } from "@sondage/core";
import { normalQuantile, tPValue, tQuantile } from "../distributions.ts";
import { type Interval, tInterval } from "../interval.ts";
import type { SampleDesign } from "./design.ts";
import type { Linearised } from "./linearise.ts";

/** An `Estimate` but for its labels: add `quantity`, `term`, `level` and `group`. */
export type EstimateFields = Interval & Pick<Estimate, "n" | "method" | "n_eff" | "df" | "p_value">;

const Z = normalQuantile(0.975);

function methodName(interval: string, design: SampleDesign): string {
  if (design.calibration) return `${interval}, calibrated`;
  return design.conservative ? `${interval}, conservative` : interval;
}

function tFields({ estimate, variance, intervalVariance, df, n, design }: Linearised): EstimateFields {
  const interval = tInterval(estimate, Math.sqrt(intervalVariance), df);
  const std_error = interval.std_error === null ? null : Math.sqrt(variance);
  return { ...interval, std_error, n, method: methodName("t", design), ...(df > 0 && { df: tidy(df) }) };
}

/** A mean or ratio with a t interval. `n_eff` is Kish's effective size. */
export function meanEstimate(mean: Linearised): EstimateFields {
  return { ...tFields(mean), n_eff: tidy(mean.kish) };
}

/** With this many units a point away from the rest, a scale's own variance can be relied on. */
const ENOUGH_DISSENT = 10;

/**
 * Units that nearly all give one point of a scale show too little variance, and none if they all do. This is what up
 * to three more units, each a point away, would add (the rule of three). It is 0 once the answers vary enough.
 */
export function unanimityAllowance({ intervalVariance, kish }: Pick<Linearised, "intervalVariance" | "kish">): number {
  return (3 * Math.max(0, 1 - (intervalVariance * kish ** 2) / ENOUGH_DISSENT)) / kish ** 2;
}

/** The mean of a scale from `low` to `high` in steps of 1. Its interval stays on the scale, and always has some width. */
export function scaleMeanEstimate(mean: Linearised, ends: readonly [number, number]): EstimateFields {
  return onScale(meanEstimate({ ...mean, intervalVariance: mean.intervalVariance + unanimityAllowance(mean) }), ends);
}

/** Cuts an interval off at the ends of a scale. */
export function onScale<T extends EstimateFields>(fields: T, [low, high]: readonly [number, number]): T {
  if (fields.ci_low === null || fields.ci_high === null) return fields;
  return { ...fields, ci_low: Math.max(low, fields.ci_low), ci_high: Math.min(high, fields.ci_high) };
}

/** Wilson's 95% score interval for a share of `size` independent answers. */
export function wilsonInterval(share: number, size: number): Pick<Interval, "ci_low" | "ci_high"> {
  const pull = Z ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return { ci_low: Math.max(0, Math.min(share, centre - half)), ci_high: Math.min(1, Math.max(share, centre + half)) };
}

/**
 * A share with Wilson's interval on the effective size `n_eff`: the number of independent yes-or-no answers that would
 * be as precise (Kott and Carr 1997). Equal weights and one answer each give the textbook interval.
 */
export function shareEstimate(share: Linearised): EstimateFields {
  const { n, variance } = share;
  const method = methodName("wilson", share.design);
  if (Number.isNaN(share.estimate)) return { ...tInterval(Number.NaN, Number.NaN, 0), n, method };
  const estimate = Math.min(1, Math.max(0, share.estimate));
  const size = binomialSize(estimate, share);
  const std_error = Number.isNaN(variance) ? null : Math.sqrt(variance);
  return { estimate, std_error, ...wilsonInterval(estimate, size), n, method, n_eff: tidy(size) };
}

function binomialSize(share: number, { intervalVariance, kish, df, n }: Linearised): number {
  const spread = share * (1 - share);
  if (spread < 1e-12 || Number.isNaN(intervalVariance)) return kish;
  const matchingT = spread / intervalVariance / (tQuantile(0.975, df) / Z) ** 2;
  // The variance of yes-or-no answers follows from their share, so they need no t. Less extreme answers need it more.
  const yesOrNo = Math.min(1, (intervalVariance * (n - 1) * kish) / n / spread);
  const costOfT = (n / (n - 1)) * (tQuantile(0.975, n - 1) / Z) ** 2;
  return Math.min(matchingT * costOfT ** yesOrNo, largestSize(share, kish));
}

/**
 * Stated probabilities that all agree, or answers that quotas explain, show almost no variance. Yet n units can miss a
 * kind that makes up 3 in n (the rule of three). This is the largest size at which Wilson's interval still reaches the
 * share that three more units, all at 0 or all at 1, would give.
 */
function largestSize(share: number, units: number): number {
  const reaching = (extreme: number) => {
    const bound = (share * units + 3 * extreme) / (units + 3);
    return (Z ** 2 * bound * (1 - bound)) / (bound - share) ** 2;
  };
  return Math.min(reaching(0), reaching(1));
}

/**
 * `a − b` with a t interval and a test of no difference, for two estimates on one design. They may share clusters, as
 * two items or two models do, or not, as two subgroups do. `n` counts the clusters in either.
 */
export function differenceEstimate(a: Linearised, b: Linearised): EstimateFields {
  const { design } = a;
  if (b.design !== design) throw new Error("A difference needs two estimates from the same design.");
  const [first, second] = [a.influence(), b.influence()];
  const products = first.reduce((sum, value, cluster) => sum + value * second[cluster]!, 0);
  const covariance = (products * design.clusterCount) / (design.clusterCount - 1);
  const correlation = a.variance * b.variance > 0 ? covariance / Math.sqrt(a.variance * b.variance) : 0;
  const combined = (u: number, v: number) => Math.max(0, u + v - 2 * correlation * Math.sqrt(u * v));

  const [u, v] = [a.intervalVariance, b.intervalVariance];
  const n = new Set([...a.clusters, ...b.clusters]).size;
  const welch = (u + v) ** 2 / (u ** 2 / a.df + v ** 2 / b.df);
  const df = n < a.n + b.n || Number.isNaN(welch) ? Math.min(a.df, b.df) : welch;
  const estimate = a.estimate - b.estimate;
  const intervalVariance = combined(u, v);
  const fields = tFields({ ...a, estimate, variance: combined(a.variance, b.variance), intervalVariance, df, n });
  return { ...fields, p_value: intervalVariance > 0 ? tPValue(estimate / Math.sqrt(intervalVariance), df) : null };
}

/** Drops rounding noise, so that 60 equal weights show as 60. */
const tidy = (size: number): number => Math.round(size * 1e9) / 1e9;
