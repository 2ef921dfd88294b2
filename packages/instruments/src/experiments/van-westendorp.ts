import { range } from "@sondage/core";
import { type SampleDesign, weightedMean, weightedQuantiles } from "@sondage/stats";
import type { Answer } from "../response.ts";
import type { PricingMethod } from "./pricing-method.ts";

const [TOO_CHEAP, CHEAP, EXPENSIVE, TOO_EXPENSIVE] = [0, 1, 2, 3] as const;

/** Each price point, and the two answers whose curves cross there, as van Westendorp (1976) defined them. */
const POINTS = [
  ["marginal_cheapness", TOO_CHEAP, CHEAP],
  ["optimal", TOO_CHEAP, TOO_EXPENSIVE],
  ["indifference", CHEAP, EXPENSIVE],
  ["marginal_expensiveness", EXPENSIVE, TOO_EXPENSIVE],
] as const;

const CURVES = ["too cheap", "cheap", "expensive", "too expensive"];
const MAX_CURVE_POINTS = 100;

/** The prices never fall, and are not all the same. */
function isConsistent(set: Answer[]): boolean {
  const prices = set.map((row) => row.score!);
  return prices.every((price, i) => i === 0 || price >= prices[i - 1]!) && prices[TOO_CHEAP]! < prices[TOO_EXPENSIVE]!;
}

/** One column for each question, with `NaN` for an inconsistent set. */
function priceColumns(sets: Answer[][]): Float64Array[] {
  const usable = sets.map(isConsistent);
  return CURVES.map((_, question) =>
    Float64Array.from(sets, (set, row) => (usable[row] ? set[question]!.score! : Number.NaN)),
  );
}

/**
 * The price at which the share whose `lower` answer is at or above it equals the share whose `upper` answer is at or
 * below it. That is the median of the two answers pooled.
 */
function crossing(design: SampleDesign, lower: Float64Array, upper: Float64Array) {
  const rows = range(design.length).filter((row) => !Number.isNaN(lower[row]));
  const pooled = rows.flatMap((row) =>
    [lower, upper].map((prices) => ({ value: prices[row]!, weight: design.weights[row]! })),
  );
  const partUpTo = (price: number) =>
    lower.map((own, row) => (Number(own <= price) + Number(upper[row]! <= price)) / 2);
  return weightedQuantiles(pooled, [0.5], (price) => weightedMean(design, partUpTo(price), rows))[0]!;
}

export const vanWestendorp: PricingMethod = {
  isConsistent,
  estimates(sets, design) {
    const prices = priceColumns(sets);
    return POINTS.map(([level, lower, upper]) => ({
      quantity: "price_point",
      level,
      ...crossing(design, prices[lower]!, prices[upper]!),
    }));
  },
  curves(sets, design) {
    const prices = priceColumns(sets);
    const named = [...new Set(prices.flatMap((column) => [...column]))].filter(Number.isFinite).sort((a, b) => a - b);
    const count = Math.min(named.length, MAX_CURVE_POINTS);
    const grid = range(count).map((step) => named[Math.round((step * (named.length - 1)) / (count - 1))]!);
    return CURVES.map((name, question) => ({
      name,
      points: grid.map((price) => {
        const agrees = (own: number) => Number(question <= CHEAP ? own >= price : own <= price);
        const values = prices[question]!.map((own) => (Number.isNaN(own) ? own : agrees(own)));
        return { price, share: weightedMean(design, values).estimate };
      }),
    }));
  },
};
