import betainc from "@stdlib/math-base-special-betainc";
import gammaln from "@stdlib/math-base-special-gammaln";
import { normalCdf, normalQuantile, tQuantile } from "./distributions.ts";

export interface TestOptions {
  /** 0.05 by default. */
  alpha?: number;
  /** 2 by default. */
  sides?: 1 | 2;
  /** Also counts rejections on the wrong side, as R's `strict = TRUE` does. */
  strict?: boolean;
}

/** P(T ≤ t) for t ≥ 0, as the Poisson mixture of incomplete beta functions in Lenth (1989). */
function noncentralTCdf(t: number, df: number, shift: number): number {
  const rate = shift ** 2 / 2;
  const x = t ** 2 / (t ** 2 + df);
  const reach = 10 * Math.sqrt(rate) + 20;
  let sum = 0;
  for (let j = Math.max(0, Math.floor(rate - reach)); j <= rate + reach; j++) {
    const logWeight = j === 0 ? -rate : j * Math.log(rate) - rate;
    sum += Math.exp(logWeight - gammaln(j + 1)) * betainc(x, j + 0.5, df / 2);
    sum += (shift / Math.SQRT2) * Math.exp(logWeight - gammaln(j + 1.5)) * betainc(x, j + 1, df / 2);
  }
  return Math.min(1, Math.max(0, normalCdf(-shift) + sum / 2));
}

/** The power of a t test with `n` in each of one or two groups, for an effect in standard deviations. */
export function meanPower(n: number, effect: number, options: TestOptions & { groups?: 1 | 2 } = {}): number {
  const { alpha = 0.05, sides = 2, strict = false, groups = 2 } = options;
  const df = (n - 1) * groups;
  const critical = tQuantile(1 - alpha / sides, df);
  const shift = Math.abs(effect) * Math.sqrt(n / groups);
  // The series grows with the shift, and this far out a miss is beyond double precision.
  if (shift > 10 * critical + 40) return 1;
  const wrongSide = strict && sides === 2 ? 1 - noncentralTCdf(critical, df, -shift) : 0;
  return 1 - noncentralTCdf(critical, df, shift) + wrongSide;
}

/** The power to tell two shares apart with `n` in each group, or with one group to tell `other` from a fixed `share`. */
export function sharePower(
  n: number,
  share: number,
  other: number,
  options: TestOptions & { groups?: 1 | 2 } = {},
): number {
  const { alpha = 0.05, sides = 2, strict = false, groups = 2 } = options;
  const variance = (p: number): number => p * (1 - p);
  const underNull = groups === 2 ? 2 * variance((share + other) / 2) : variance(share);
  const underEffect = variance(other) + (groups === 2 ? variance(share) : 0);
  const critical = normalQuantile(1 - alpha / sides) * Math.sqrt(underNull);
  const tail = (shift: number): number => normalCdf((shift - critical) / Math.sqrt(underEffect));
  const shift = Math.abs(other - share) * Math.sqrt(n);
  return tail(shift) + (strict && sides === 2 ? tail(-shift) : 0);
}

/** The least size or effect, from `low` to `high`, at which a rising power curve reaches `target`; else `null`. */
export function solvePower(curve: (x: number) => number, target: number, low: number, high: number): number | null {
  if (curve(low) >= target) return low;
  if (!(curve(high) >= target)) return null;
  while (high - low > 1e-12 * high) {
    const middle = (low + high) / 2;
    if (curve(middle) >= target) high = middle;
    else low = middle;
  }
  return high;
}

/** The human sample that `humans` people and `predictions` further personas are worth (Broska and others, 2025). */
export function mixedEffectiveSize(humans: number, predictions: number, correlation: number): number {
  return humans / (1 - (correlation ** 2 * predictions) / (humans + predictions));
}

/** Predictions pay only above this correlation. `costRatio` is a prediction's cost over a person's. */
export function breakEvenCorrelation(costRatio: number): number {
  return costRatio >= 1 ? 1 : (2 * Math.sqrt(costRatio)) / (1 + costRatio);
}

/** The cheapest design that is worth `size` people, unrounded. Each person also needs a prediction of their own. */
export function cheapestSplit(size: number, correlation: number, costRatio: number) {
  if (correlation <= breakEvenCorrelation(costRatio)) return { humans: size, predictions: 0 };
  const unexplained = 1 - correlation ** 2;
  const humans = size * (unexplained + correlation * Math.sqrt(costRatio * unexplained));
  return { humans, predictions: (humans * (size - humans)) / (humans - unexplained * size) };
}
