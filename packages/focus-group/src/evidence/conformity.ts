import { type Estimate, groupBy, grouping } from "@sondage/core";
import { tInterval } from "@sondage/stats";
import { mean, sampleStandardDeviation, sum } from "simple-statistics";
import type { Moment, Stance } from "./stances.ts";

type Ratings = Record<Moment, number>;

interface RatedGroup {
  label: string;
  stances: Stance[];
}

/** Those who gave all three ratings, so that every comparison is among the same people. */
function completeRatings(stances: Stance[]): Ratings[] {
  const valid = stances.filter((stance) => stance.rating !== null);
  return [...groupBy(valid, (stance) => stance.speaker).values()]
    .filter((own) => own.length === 3)
    .map((own) => Object.fromEntries(own.map((stance) => [stance.moment, stance.rating])) as Ratings);
}

const undiscussed = (people: Ratings[], statistic: (ratings: number[]) => number): number =>
  (statistic(people.map((each) => each.before)) + statistic(people.map((each) => each.control))) / 2;

const discussed = (people: Ratings[], statistic: (ratings: number[]) => number): number =>
  statistic(people.map((each) => each.after));

/**
 * How much nearer people end to where the others began. A second rating falls nearer than the first by chance alone,
 * so the distance after the discussion is set against that of the control rating, never the first.
 */
function pull(people: Ratings[]): number {
  const total = sum(people.map((each) => each.before));
  const gains = people.map(({ before, control, after }) => {
    const others = (total - before) / (people.length - 1);
    return Math.abs(control - others) - Math.abs(after - others);
  });
  return mean(gains);
}

const MEASURES: { quantity: string; level: string | null; of(people: Ratings[]): number }[] = [
  { quantity: "stance", level: "before", of: (people) => undiscussed(people, mean) },
  { quantity: "stance", level: "after", of: (people) => discussed(people, mean) },
  { quantity: "stance_shift", level: null, of: (people) => discussed(people, mean) - undiscussed(people, mean) },
  { quantity: "stance_spread", level: "before", of: (people) => undiscussed(people, sampleStandardDeviation) },
  { quantity: "stance_spread", level: "after", of: (people) => discussed(people, sampleStandardDeviation) },
  { quantity: "conformity", level: null, of: pull },
];

/** People in one room sway each other, so the group is the unit: a single group gives no interval. */
function acrossGroups(values: number[]) {
  const n = values.length;
  const error = n > 1 ? sampleStandardDeviation(values) / Math.sqrt(n) : 0;
  return { ...tInterval(mean(values), error || Number.NaN, n - 1), n, method: n > 1 ? "t, over groups" : "one group" };
}

/** For each statement: the mean and spread before and after, the shift and the conformity, overall and by group. */
export function stanceEstimates(groups: readonly RatedGroup[]): Estimate[] {
  const statements = new Set(groups.flatMap((group) => group.stances.map((stance) => stance.statement)));
  return [...statements].flatMap((term) => {
    const rated = groups
      .map(({ label, stances }) => ({
        label,
        people: completeRatings(stances.filter((each) => each.statement === term)),
      }))
      .filter(({ people }) => people.length > 1);
    if (rated.length === 0) return [];
    return MEASURES.flatMap(({ quantity, level, of }) => {
      const values = rated.map(({ people }) => of(people));
      const byGroup = rated.map(({ label }, index) => ({
        ...grouping({ group: label }),
        ...acrossGroups([values[index]!]),
      }));
      const rows = [{ group: null, ...acrossGroups(values) }, ...(groups.length > 1 ? byGroup : [])];
      return rows.map((row) => ({ quantity, term, level, ...row }));
    });
  });
}
