import { shareEstimate } from "./estimates.ts";
import type { Linearised } from "./linearise.ts";

export interface QuantileFields {
  estimate: number | null;
  std_error: null;
  ci_low: number | null;
  ci_high: number | null;
  n: number;
  method: "woodruff";
}

/** Larger than the rounding error of a sum of weights. */
const TIE = 1e-9;

/**
 * Weighted quantiles with Woodruff's intervals: the interval for the share at or below a quantile, read back through
 * the distribution. `shareUpTo` estimates that share under the sample's design. Where the distribution is level at the
 * wanted share, the quantile is the middle of that range, as with R's `quantile(type = 2)`.
 */
export function weightedQuantiles(
  points: readonly { value: number; weight: number }[],
  shares: readonly number[],
  shareUpTo: (value: number) => Linearised,
): QuantileFields[] {
  const sorted = points.filter(({ weight }) => weight > 0).sort((a, b) => a.value - b.value);
  const total = sorted.reduce((sum, { weight }) => sum + weight, 0);

  function valueAt(share: number): number {
    let left = share * total;
    for (const { value, weight } of sorted) {
      left -= weight;
      if (left < 0) return value;
    }
    return sorted.at(-1)!.value;
  }

  return shares.map((share) => {
    const blank = { estimate: null, std_error: null, ci_low: null, ci_high: null, n: 0, method: "woodruff" } as const;
    if (sorted.length === 0) return blank;
    const estimate = (valueAt(share - TIE) + valueAt(share + TIE)) / 2;
    // Answers heap on round numbers. The share up to a heap can be near 1, and so seem certain, while the quantile
    // hangs on the share below it. So the less certain of the two sets the width.
    const below = sorted.findLast(({ value }) => value < estimate)?.value ?? estimate;
    const edges = [estimate, below].map((value) => shareEstimate(shareUpTo(value)));
    const { n } = edges[0]!;
    if (n < 2) return { ...blank, estimate, n };
    const half = Math.max(...edges.map(({ ci_low, ci_high }) => (ci_high! - ci_low!) / 2));
    return { ...blank, estimate, ci_low: valueAt(share - half), ci_high: valueAt(share + half), n };
  });
}
