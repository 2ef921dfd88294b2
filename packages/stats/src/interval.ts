import type { Estimate } from "@sondage/core";
import { tQuantile } from "./distributions.ts";

export type Interval = Pick<Estimate, "estimate" | "std_error" | "ci_low" | "ci_high">;

/** The numeric fields of an `Estimate`, with a t interval. What cannot be computed is `null`. */
export function tInterval(estimate: number, stdError: number, df: number, level = 0.95): Interval {
  if (!Number.isFinite(estimate)) return { estimate: null, std_error: null, ci_low: null, ci_high: null };
  if (!Number.isFinite(stdError) || !(df > 0)) return { estimate, std_error: null, ci_low: null, ci_high: null };
  const half = tQuantile((1 + level) / 2, df) * stdError;
  return { estimate, std_error: stdError, ci_low: estimate - half, ci_high: estimate + half };
}
