import { type EstimateFields, type Linearised, meanEstimate, scaleMeanEstimate, shareEstimate } from "@sondage/stats";
import type { Measure } from "../items/item-type.ts";
import type { Question } from "../plan/types.ts";
import type { Answer } from "../response.ts";

/**
 * How much of each answer is in a measure's base, if not all of it. Chances that leave 90% to "don't know" put a tenth
 * of a person into the scale's mean, as that person's single answers would.
 */
export function baseOf({ kind }: Measure, { elicit, options }: Question): ((answer: Answer) => number) | undefined {
  const points = options.filter((option) => option.score !== null);
  if (kind !== "mean" || elicit === "answer" || points.length === options.length) return undefined;
  return ({ probabilities }) =>
    probabilities ? points.reduce((sum, { label }) => sum + (probabilities[label] ?? 0), 0) : 1;
}

/** The lowest and highest score, if this measure is the mean of a scale or of a rank. */
export function scaleEnds({ quantity, level }: Measure, { item, options }: Question): [number, number] | undefined {
  if (quantity === "mean_rank") return [1, item.options_from ? Number.POSITIVE_INFINITY : options.length];
  // Options that are carried forward may be scored beyond the declared ones.
  const scores = item.options_from ? [] : options.flatMap(({ score }) => score ?? []);
  return quantity === "mean" && level === null && scores.length > 1
    ? [Math.min(...scores), Math.max(...scores)]
    : undefined;
}

/** A measure's figure, with the interval that suits it. */
export function estimateOf(value: Linearised, measure: Measure, question: Question): EstimateFields {
  if (measure.kind === "share") return shareEstimate(value);
  const ends = scaleEnds(measure, question);
  return ends ? scaleMeanEstimate(value, ends) : meanEstimate(value);
}
