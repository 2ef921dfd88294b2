import type { Estimate } from "@sondage/core";
import { normalQuantile, tPValue, tQuantile } from "../distributions.ts";
import { type Interval, tInterval } from "../interval.ts";
import type { SampleDesign } from "./design.ts";
import { allowForUnseen, type Linearised } from "./linearise.ts";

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
  // Wilson's interval takes the variance with divisor n, and needs no t: only what is lost beyond n − 1 counts.
  const variance = allowForUnseen((intervalVariance * (n - 1)) / n, spread / kish, kish);
  const lostPrecision = df > n - 1.001 ? 1 : (tQuantile(0.975, n - 1) / tQuantile(0.975, df)) ** 2;
  return (spread / variance) * lostPrecision;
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
