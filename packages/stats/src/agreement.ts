import { type Interval, tInterval } from "./interval.ts";

/** A code or score that a rater gave. */
export type Rating = string | number;

/** An agreement coefficient over `n` units. It is `null` where the ratings never vary, or no unit has two. */
export interface Agreement extends Interval {
  n: number;
}

/** A t interval within [-1, 1]. Perfect agreement gets none, because its standard error of 0 is an artefact. */
export function agreementInterval(estimate: number, stdError: number, n: number): Agreement {
  const interval = tInterval(estimate, stdError > 1e-12 ? stdError : Number.NaN, n - 1);
  if (interval.ci_low === null || interval.ci_high === null) return { ...interval, n };
  const floor = Math.min(-1, estimate);
  return { ...interval, ci_low: Math.max(floor, interval.ci_low), ci_high: Math.min(1, interval.ci_high), n };
}

/** How often each rating occurs. */
export function tallyRatings<T extends Rating>(ratings: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const rating of ratings) counts.set(rating, (counts.get(rating) ?? 0) + 1);
  return counts;
}

/** Each unit's ratings without the missing ones, for the units that have at least two. */
export function pairableUnits<T extends Rating>(units: readonly (readonly (T | null)[])[]): T[][] {
  return units
    .map((unit) => unit.filter((rating): rating is T => rating !== null && !Number.isNaN(rating)))
    .filter((unit) => unit.length > 1);
}
