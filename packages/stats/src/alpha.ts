import { InputError } from "@sondage/core";
import { mean, sum, variance } from "simple-statistics";
import { type Agreement, agreementInterval, pairableUnits, type Rating, tallyRatings } from "./agreement.ts";

export type MeasurementLevel = "nominal" | "ordinal" | "interval" | "ratio";

/** Given some ratings, the summed distance from any one rating to them all. */
type DistanceTo = (ratings: readonly Rating[]) => (rating: Rating) => number;

const nominal: DistanceTo = (ratings) => {
  const counts = tallyRatings(ratings);
  return (rating) => ratings.length - counts.get(rating)!;
};

const interval: DistanceTo = (ratings) => {
  const [centre, spread] = [mean(ratings as number[]), variance(ratings as number[])];
  return (rating) => ratings.length * ((Number(rating) - centre) ** 2 + spread);
};

const ratio: DistanceTo = (ratings) => {
  const counts = [...tallyRatings(ratings as number[])];
  const from = (a: number) => sum(counts.map(([b, count]) => (a === b ? 0 : count * ((a - b) / (a + b)) ** 2)));
  const totals = new Map<Rating, number>(counts.map(([rating]) => [rating, from(rating)]));
  return (rating) => totals.get(rating)!;
};

/** The ordinal distance is the interval distance between midranks. */
const DISTANCES = { nominal, ordinal: interval, interval, ratio };

/**
 * Krippendorff's alpha, from each unit's ratings (`null` is missing), with a jackknife interval over units. Any number
 * of raters may rate each unit.
 */
export function krippendorffAlpha(units: readonly (readonly (Rating | null)[])[], level: MeasurementLevel): Agreement {
  let pairable = pairableUnits(units);
  const word = level === "nominal" ? undefined : pairable.flat().find((rating) => typeof rating !== "number");
  if (word !== undefined) throw new InputError(`The ${level} alpha needs numbers, but one rating is "${word}".`);
  if (level === "ordinal") pairable = midranks(pairable as number[][]);
  const all = pairable.flat();
  if (new Set(all).size < 2) return agreementInterval(Number.NaN, Number.NaN, pairable.length);

  const toAll = DISTANCES[level](all);
  const parts = pairable.map((unit) => {
    const within = sum(unit.map(DISTANCES[level](unit)));
    return { size: unit.length, within, observed: within / (unit.length - 1), toAll: sum(unit.map(toAll)) };
  });
  const observed = sum(parts.map((part) => part.observed));
  const expected = sum(parts.map((part) => part.toAll));
  const leftOut = parts.map(
    (part) =>
      1 - ((all.length - part.size - 1) * (observed - part.observed)) / (expected - 2 * part.toAll + part.within),
  );
  const stdError = Math.sqrt((parts.length - 1) * variance(leftOut));
  return agreementInterval(1 - ((all.length - 1) * observed) / expected, stdError, parts.length);
}

function midranks(units: number[][]): number[][] {
  const ranks = new Map<number, number>();
  let below = 0;
  for (const [rating, count] of [...tallyRatings(units.flat())].sort(([a], [b]) => a - b)) {
    ranks.set(rating, below + count / 2);
    below += count;
  }
  return units.map((unit) => unit.map((rating) => ranks.get(rating)!));
}
