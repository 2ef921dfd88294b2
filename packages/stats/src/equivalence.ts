import { normalQuantile, tCdf } from "./distributions.ts";
import { type Interval, tInterval } from "./interval.ts";

export type EquivalenceVerdict = "equivalent" | "different" | "inconclusive";

/** Its interval is the one that the test uses: 90% at the 5% level. */
export interface Equivalence extends Interval {
  /** The larger of the two one-sided p-values. */
  p_value: number | null;
  verdict: EquivalenceVerdict;
}

/**
 * Two one-sided tests. A difference is `equivalent` to none when its 90% interval lies inside ±`bound`. Otherwise it is
 * `different` when its 95% interval leaves out zero, and `inconclusive` when it does not.
 */
export function equivalenceTest(
  difference: { estimate: number; std_error: number; df: number },
  bound: number,
  alpha = 0.05,
): Equivalence {
  const { estimate, std_error, df } = difference;
  const interval = tInterval(estimate, std_error, df, 1 - 2 * alpha);
  if (interval.std_error === null) return { ...interval, p_value: null, verdict: "inconclusive" };
  const p_value = tCdf((Math.abs(estimate) - bound) / std_error, df);
  if (p_value < alpha) return { ...interval, p_value, verdict: "equivalent" };
  const apart = tCdf(-Math.abs(estimate) / std_error, df) < alpha / 2;
  return { ...interval, p_value, verdict: apart ? "different" : "inconclusive" };
}

/**
 * The units that each of two equal groups needs for `equivalenceTest` to pass with this power, when they do not really
 * differ (normal approximation). `floor` is variance that more units do not shrink; `null` if it alone is too much.
 */
export function unitsForEquivalence(
  sd: number,
  bound: number,
  { power = 0.8, alpha = 0.05, floor = 0 } = {},
): number | null {
  const allowed = (bound / (normalQuantile(1 - alpha) + normalQuantile((1 + power) / 2))) ** 2 - floor;
  return allowed > 0 && Number.isFinite(sd) ? Math.max(2, Math.ceil((2 * sd ** 2) / allowed)) : null;
}
