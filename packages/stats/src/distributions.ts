import gammainc from "@stdlib/math-base-special-gammainc";
import fCdf from "@stdlib/stats-base-dists-f-cdf";
import fQuantile from "@stdlib/stats-base-dists-f-quantile";
import normalCdfOf from "@stdlib/stats-base-dists-normal-cdf";
import normalQuantileOf from "@stdlib/stats-base-dists-normal-quantile";
import studentCdf from "@stdlib/stats-base-dists-t-cdf";
import studentQuantile from "@stdlib/stats-base-dists-t-quantile";

export function normalCdf(z: number): number {
  return normalCdfOf(z, 0, 1);
}

export function normalQuantile(p: number): number {
  return normalQuantileOf(p, 0, 1);
}

/** With infinite `df`, the normal distribution. */
export function tCdf(t: number, df: number): number {
  return df === Number.POSITIVE_INFINITY ? normalCdf(t) : studentCdf(t, df);
}

const QUANTILES_KEPT = 10_000;

/** Each takes an iterative search, and all the shares of one subgroup ask for the same. */
const tQuantiles = new Map<string, number>();

/** With infinite `df`, the normal distribution. */
export function tQuantile(p: number, df: number): number {
  if (df === Number.POSITIVE_INFINITY) return normalQuantile(p);
  if (tQuantiles.size >= QUANTILES_KEPT) tQuantiles.clear();
  const key = `${p} ${df}`;
  if (!tQuantiles.has(key)) tQuantiles.set(key, studentQuantile(p, df));
  return tQuantiles.get(key)!;
}

/** The two-sided p-value of a t statistic. */
export function tPValue(t: number, df: number): number {
  return 2 * tCdf(-Math.abs(t), df);
}

/** The upper tail of the chi-square distribution. */
export function chiSquarePValue(statistic: number, df: number): number {
  return gammainc(statistic / 2, df / 2, true, true);
}

/** The upper tail of the F distribution, taken as the reciprocal's lower tail so that small values keep their digits. */
export function fPValue(statistic: number, df1: number, df2: number): number {
  return fCdf(1 / statistic, df2, df1);
}

export function fDistributionQuantile(p: number, df1: number, df2: number): number {
  return fQuantile(p, df1, df2);
}
