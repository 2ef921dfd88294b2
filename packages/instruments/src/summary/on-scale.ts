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
