import { range } from "@sondage/core";
import { type SampleDesign, shareEstimate, weightedMean } from "@sondage/stats";

export interface Crossing {
  estimate: number | null;
  ci_low: number | null;
  ci_high: number | null;
}

/**
 * The price at which the share whose `lower` answer is at or above it equals the share whose `upper` answer is at or
 * below it. That is the median of the two answers pooled, so it takes Woodruff's interval for a median. Where the
 * curves are level over a range, it is the middle of that range. `NaN` leaves a row out.
 */
export function crossing(design: SampleDesign, lower: Float64Array, upper: Float64Array): Crossing {
  const rows = range(design.length).filter((row) => !Number.isNaN(lower[row]) && design.weights[row]! > 0);
  if (rows.length === 0) return { estimate: null, ci_low: null, ci_high: null };
  const pooled = rows
    .flatMap((row) => [lower, upper].map((prices) => ({ price: prices[row]!, weight: design.weights[row]! })))
    .sort((a, b) => a.price - b.price);
  const total = pooled.reduce((sum, { weight }) => sum + weight, 0);
  const quantile = (share: number): number => {
    let left = share * total;
    for (const { price, weight } of pooled) {
      left -= weight;
      if (left < 0) return price;
    }
    return pooled.at(-1)!.price;
  };

  const estimate = (quantile(0.5 - TIE) + quantile(0.5 + TIE)) / 2;
  const below = lower.map((price, row) => (Number(price <= estimate) + Number(upper[row]! <= estimate)) / 2);
  const share = shareEstimate(weightedMean(design, below, rows));
  if (share.n < 2) return { estimate, ci_low: null, ci_high: null };
  const half = (share.ci_high! - share.ci_low!) / 2;
  return { estimate, ci_low: quantile(0.5 - half), ci_high: quantile(0.5 + half) };
}

/** Larger than the rounding error of a sum of weights. */
const TIE = 1e-9;
