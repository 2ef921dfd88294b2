import { FILLERS, HEDGES, MODIFIERS, tokensOf, wordSet, wordsOf } from "./tokens.ts";

const ROUGHLY = wordSet("about around roughly approximately ~ ≈ = probably usually typically have per");
const MULTIPLES = wordSet("k m hundred hundreds thousand thousands million millions billion billions dozen half times");
const OTHER_UNITS = /^(second|minute|hour|day|week|month|year|cent|mile|kilomet(er|re))s?$/;
const PLAIN = /^-?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/;

/** The number that a reply gives, or opens with and then explains in words that name no other. */
export function readNumber(given: unknown, unit = "", question = ""): number | undefined {
  const whole = onlyNumber(given, unit, question);
  if (whole !== undefined || typeof given !== "string") return whole;
  const [, opening, rest = ""] = /^([^\n]{1,80}?)(?:[.!]\s|\n|,? because )(.{0,2000})$/s.exec(given.trim()) ?? [];
  // "1. First, …" opens a list.
  if (/^\W*1\. /.test(given)) return undefined;
  const bends = (word: string) => /\d/.test(word) || MULTIPLES.has(word) || HEDGES.has(word);
  return opening === undefined || wordsOf(rest).some(bends) ? undefined : onlyNumber(opening, unit, question);
}

/**
 * The one number in a reply. The words around it may only be fillers, the unit and the question's own, so that a
 * range, a bound, "2 million" or another unit is asked again.
 */
function onlyNumber(given: unknown, unit: string, question: string): number | undefined {
  if (typeof given === "number") return Number.isFinite(given) ? given : undefined;
  if (typeof given !== "string" || given.length > 400) return undefined;
  const text = given.replace(/(?<![\d.\p{L}])\.(?=\d)/gu, "0.").replace(/-(\p{Sc})(?=\d)/u, "$1-");
  const words = tokensOf(text).map((token) => token.text);
  const numbers = words.filter((word) => /\d/.test(word));
  const number = numbers[0];
  if (number === undefined || numbers.length > 1 || !PLAIN.test(number)) return undefined;

  const units = wordsOf(unit);
  const asked = new Set(wordsOf(question));
  const harmless = (word: string): boolean => {
    if (word === "" || word === number || units.includes(word) || units.includes(`${word}s`)) return true;
    if (MODIFIERS.has(word) || MULTIPLES.has(word)) return false;
    if (unit !== "" && OTHER_UNITS.test(word) && words[words.indexOf(number) + 1] === word) return false;
    return FILLERS.has(word) || ROUGHLY.has(word) || asked.has(word) || /^[\p{Sc}%]$/u.test(word);
  };
  const value = Number(number.replaceAll(",", ""));
  return words.every(harmless) && Number.isFinite(value) ? value : undefined;
}
