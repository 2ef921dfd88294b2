import { sum } from "simple-statistics";
import { chiSquarePValue } from "./distributions.ts";

export interface Heterogeneity {
  /** Cochran's Q: the squared distances from the precision-weighted mean, in standard errors. */
  q: number;
  df: number;
  p_value: number;
}

/** Whether two or more estimates of one quantity differ by more than independent samples would (Cochran 1954). */
export function heterogeneity(estimates: readonly number[], stdErrors: readonly number[]): Heterogeneity {
  const weights = stdErrors.map((error) => error ** -2);
  const pooled = sum(estimates.map((value, index) => value * weights[index]!)) / sum(weights);
  const q = sum(estimates.map((value, index) => weights[index]! * (value - pooled) ** 2));
  const df = estimates.length - 1;
  return { q, df, p_value: chiSquarePValue(q, df) };
}
