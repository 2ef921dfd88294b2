import { fold } from "@sondage/core";
import type { Shape } from "../items/item-type.ts";
import { ownNumber } from "../parse/menu.ts";
import type { OptionSpec } from "../spec/item.ts";

type Written = Exclude<OptionSpec, string>;

/** An option with all that its label and its other keys imply. */
export type FullOption = Written & { pinned: boolean; exclusive: boolean; specify: boolean };

const NON_ANSWERS = [
  "(do not|don'?t) know",
  "dk",
  "not sure",
  "unsure",
  "(have )?no opinion",
  "no answer",
  "(cannot|can'?t) (say|choose)",
  "(have not|haven'?t) (heard enough|thought much about (it|this))",
  "(would )?(prefer|rather) not( to)? (say|answer)",
  "decline to (say|state|answer)",
  "refused",
  "n/?a",
  "not applicable",
  "(does not|doesn'?t) apply",
].join("|");
const ONE = `(i |i'm |i'd )?(${NON_ANSWERS})`;
const NON_ANSWER = new RegExp(`^${ONE}( ?(/|,|or) ?${ONE})*$`);
const NONE_OF_THESE = /^none of (the above|these|them)$/;
const OTHER = /^other( ?[(,:].*)?$/;
/** At the head of a list, these are more likely the low end of a scale. */
const LOW_END = /^(refused|unsure|not sure)$/;
/** Beside "Very sure", "Not sure" is a point of the scale. */
const GRADED = [/sure\b/, /\bknow\b/, /\bappl(y|ies|icable)\b/];

/** A label without the code that a codebook puts before or after it. */
const wordingOf = (label: string): string =>
  fold(label)
    .replace(/’/g, "'")
    .replace(/^\(?-?\d+[.:)= ]+|\s*\((-?\d+|vol\.?)\)$|\.$/g, "");

/** What the labels alone imply. Only those at either end count: in the middle, "Not sure" is a midpoint. */
function rolesOf(labels: string[], shape: Shape): ("exclusive" | "pinned" | undefined)[] {
  if (shape !== "single" && shape !== "multiple") return [];
  const wordings = labels.map(wordingOf);
  const isGraded = (wording: string) =>
    GRADED.some((word) => word.test(wording) && wordings.some((each) => word.test(each) && !NON_ANSWER.test(each)));
  const roles = wordings.map((wording) => {
    if (NONE_OF_THESE.test(wording) || (shape === "multiple" && wording === "none")) return "exclusive";
    if (NON_ANSWER.test(wording) && !isGraded(wording)) return "exclusive";
    return OTHER.test(wording) ? "pinned" : undefined;
  });
  if (LOW_END.test(fold(labels[0] ?? ""))) roles[0] = undefined;
  const [first, last] = [roles.indexOf(undefined), roles.lastIndexOf(undefined)];
  return roles.map((role, index) => (first >= 0 && (index < first || index > last) ? role : undefined));
}

/** Options as a questionnaire means them: "Don't know" is no point of a scale, unless its keys say that it is. */
export function fullOptions(given: readonly OptionSpec[], shape: Shape): FullOption[] {
  const written = given.map((option): Written => (typeof option === "string" ? { label: option } : option));
  const roles = rolesOf(
    written.map(({ label }) => label),
    shape,
  );
  return written.map((option, index) => {
    const { exclusive = shape === "multiple" && roles[index] === "exclusive", specify = false } = option;
    return { ...option, exclusive, specify, pinned: option.pinned ?? (exclusive || specify || !!roles[index]) };
  });
}

/** Each option's score on a scale. Points that are numbered in steps of 1, such as 0 to 10, score their own number. */
export function scoresOf(options: readonly { label: string; pinned: boolean }[], start: number): (number | null)[] {
  const own = options.filter(({ pinned }) => !pinned).map(({ label }) => ownNumber(label) ?? Number.NaN);
  const isNumbered = [1, -1].some((step) => own.every((number, place) => number === own[0]! + step * place));
  let place = 0;
  return options.map(({ pinned }) => (pinned ? null : isNumbered ? own[place++]! : start + place++));
}
