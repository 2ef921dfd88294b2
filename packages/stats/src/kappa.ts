import { InputError } from "@sondage/core";
import { mean, sampleVariance, sum, variance } from "simple-statistics";
import { type Agreement, agreementInterval, pairableUnits, type Rating, tallyRatings } from "./agreement.ts";

export interface Kappa extends Agreement {
  observed_agreement: number | null;
  chance_agreement: number | null;
}

export type KappaWeights = "unweighted" | "linear" | "quadratic";

const UNKNOWN: Kappa = {
  ...agreementInterval(Number.NaN, Number.NaN, 0),
  observed_agreement: null,
  chance_agreement: null,
};

/**
 * Cohen's kappa, from the two raters' ratings of each unit, with the standard error of Fleiss, Cohen and Everitt
 * (1969). Weights follow the distance between scores, so a scale point that nobody used keeps its place.
 */
export function cohenKappa(
  pairs: readonly (readonly (Rating | null)[])[],
  weights: KappaWeights = "unweighted",
): Kappa {
  if (pairs.some((pair) => pair.length > 2)) throw new InputError("Cohen's kappa is for two raters. Use Fleiss'.");
  const rated = pairableUnits(pairs) as [Rating, Rating][];
  if (rated.length === 0) return UNKNOWN;
  const credit = creditFor(rated.flat(), weights);
  const firsts = tallyRatings(rated.map(([first]) => first));
  const seconds = tallyRatings(rated.map(([, second]) => second));
  const chanceAgainst = (own: Map<Rating, number>, other: Map<Rating, number>): Map<Rating, number> => {
    const total = (a: Rating): number =>
      weights === "unweighted" ? (other.get(a) ?? 0) : sum([...other].map(([b, count]) => count * credit(a, b)));
    return new Map([...own.keys()].map((rating) => [rating, total(rating) / rated.length]));
  };
  const [firstChance, secondChance] = [chanceAgainst(firsts, seconds), chanceAgainst(seconds, firsts)];

  const observed = mean(rated.map(([a, b]) => credit(a, b)));
  const chance = mean(rated.map(([a]) => firstChance.get(a)!));
  const kappa = (observed - chance) / (1 - chance);
  const influence = rated.map(([a, b]) => credit(a, b) - (1 - kappa) * (firstChance.get(a)! + secondChance.get(b)!));
  const stdError = Math.sqrt(variance(influence) / rated.length) / (1 - chance);
  return {
    ...agreementInterval(kappa, stdError, rated.length),
    observed_agreement: observed,
    chance_agreement: chance,
  };
}

function creditFor(ratings: Rating[], weights: KappaWeights): (a: Rating, b: Rating) => number {
  if (weights === "unweighted") return (a, b) => Number(a === b);
  const word = ratings.find((rating) => typeof rating !== "number");
  if (word !== undefined) throw new InputError(`A weighted kappa needs numbers, but one rating is "${word}".`);
  const scores = Float64Array.from(ratings as number[]).sort();
  const span = scores.at(-1)! - scores[0]! || 1;
  return (a, b) => 1 - (Math.abs(Number(a) - Number(b)) / span) ** (weights === "linear" ? 1 : 2);
}

/**
 * Fleiss' kappa, from each unit's ratings (`null` is missing). Units may have different numbers of raters. The standard
 * error is linearised over units, so unlike Fleiss' own it also holds when the raters do agree.
 */
export function fleissKappa(units: readonly (readonly (Rating | null)[])[]): Kappa {
  const rated = pairableUnits(units);
  if (rated.length === 0) return UNKNOWN;
  const shares = new Map<Rating, number>();
  for (const unit of rated) {
    for (const rating of unit) shares.set(rating, (shares.get(rating) ?? 0) + 1 / unit.length / rated.length);
  }
  const agreeing = rated.map((unit) => {
    const matches = sum([...tallyRatings(unit).values()].map((count) => count * (count - 1)));
    return matches / (unit.length * (unit.length - 1));
  });
  const byChance = rated.map((unit) => mean(unit.map((rating) => shares.get(rating)!)));

  const [observed, chance] = [mean(agreeing), mean(byChance)];
  const kappa = shares.size > 1 ? (observed - chance) / (1 - chance) : Number.NaN;
  const influence = agreeing.map((value, i) => (value - 2 * (1 - kappa) * byChance[i]!) / (1 - chance));
  const stdError = rated.length > 1 ? Math.sqrt(sampleVariance(influence) / rated.length) : Number.NaN;
  return {
    ...agreementInterval(kappa, stdError, rated.length),
    observed_agreement: observed,
    chance_agreement: chance,
  };
}
