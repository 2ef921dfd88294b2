import { FILLERS, HEDGES, MODIFIERS, tokensOf, wordSet, wordsOf } from "./tokens.ts";

const ROUGHLY = wordSet("about around roughly approximately ~ ≈ = probably usually typically have per");
const MULTIPLES = wordSet("k m hundred hundreds thousand thousands million millions billion billions dozen half times");
const OTHER_UNITS = /^(second|minute|hour|day|week|month|year|cent|mile|kilomet(er|re))s?$/;
const BOUNDS = wordSet("up over under above below plus minus two three four five six seven eight nine ten");
const CURRENCIES: Record<string, RegExp> = {
  $: /\$|dollar|peso|\b(usd|cad|aud)\b/i,
  "€": /€|\beur(os?)?\b/i,
  "£": /£|pound|\bgbp\b/i,
  "¥": /¥|\b(yen|yuan)\b/i,
  "₹": /₹|rupee/i,
};
/** Much of the world writes forty-five thousand as "45.000". */
const DOTTED_THOUSANDS = /^-?[1-9]\d{0,2}\.\d\d0$/;
const PLAIN = /^-?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/;

/** Whether a sign agrees with what was asked for, as "€" does not with dollars, nor "%" with hours. */
function signFits(sign: string, unit: string, question: string): boolean {
  if (sign === "%") return unit === "" || /%|p(er|or|our|ro) ?[cz]i?ent|point/i.test(unit);
  if (sign === "¢") return /¢|\bcents?\b/i.test(unit || question);
  const namedIn = (text: string) => Object.keys(CURRENCIES).filter((each) => CURRENCIES[each]!.test(text));
  const named = [unit, question].map(namedIn).find((signs) => signs.length > 0);
  return !named || named.includes(sign);
}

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
  // The dash of "- 5" is a bullet or a minus.
  if (/^[\s*]*[\p{Pd}−] /u.test(given)) return undefined;
  const words = tokensOf(given).map((token) => token.text);
  const numbers = words.filter((word) => /\d/.test(word));
  const number = numbers[0];
  if (number === undefined || numbers.length > 1 || !PLAIN.test(number)) return undefined;
  const units = wordsOf(unit);
  // Asked for thousands of dollars, "$50,000" means 50.
  const ignoresMultiple = number.includes(",") && /thousand|million|billion/i.test(unit);
  if (DOTTED_THOUSANDS.test(number) || ignoresMultiple) return undefined;

  const asked = new Set(wordsOf(question));
  const harmless = (word: string): boolean => {
    if (word === "" || word === number || units.includes(word) || units.includes(`${word}s`)) return true;
    if (MODIFIERS.has(word) || MULTIPLES.has(word) || BOUNDS.has(word)) return false;
    if (/^[\p{Sc}%]$/u.test(word)) return signFits(word, unit, question);
    if (unit !== "" && OTHER_UNITS.test(word) && words[words.indexOf(number) + 1] === word) return false;
    return FILLERS.has(word) || ROUGHLY.has(word) || asked.has(word);
  };
  const value = Number(number.replaceAll(",", ""));
  return words.every(harmless) && Number.isFinite(value) ? value : undefined;
}
