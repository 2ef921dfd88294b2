import { ownNumber } from "../../parse/menu.ts";
import type { Question } from "../../plan/types.ts";
import { isClosed } from "../closed-items.ts";

export const isCorrectable = (question: Question): boolean => isClosed(question) || question.type.shape === "number";

/**
 * Each option's number in a file of people's answers, where that is certain: its declared code, or else the numbers of
 * labels that count upwards, as in `1 Never`, `2`, `3 Always`.
 */
export function codesOf({ item, options }: Question): (number | null)[] {
  const coded = (item.options ?? []).filter((option) => typeof option !== "string");
  const declared = options.map(({ label }) => coded.find((option) => option.label === label)?.code ?? null);
  if (declared.some((code) => code !== null)) return declared;
  const numbers = options.map(
    ({ label }) => ownNumber(label) ?? (/^-?\d+\s/.test(label) ? Number.parseInt(label, 10) : null),
  );
  // A scale that scores its own numbers, with a codebook's `8 Don't know` after it.
  const points = options.flatMap(({ score }, place) => (score === null ? [] : score === numbers[place]));
  if (points.length > 0 && points.every(Boolean)) return numbers;
  const counting = numbers.every((number, place) => number === null || number - place === numbers[0]);
  return counting && numbers[1] !== null ? numbers : [];
}
