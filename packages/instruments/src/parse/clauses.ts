import type { Mention } from "./label-index.ts";
import type { Entry, Menu } from "./menu.ts";
import { FILLERS, MODIFIERS, NEGATIONS, type Token, wordSet, wordsOf } from "./tokens.ts";

export const REASONS = wordSet("because since");
const CONDITIONS = wordSet("if unless");
/** With a modifier, these make a fragment that qualifies an answer: "though only somewhat". */
const PADDING = wordSet("and though although only just much do definitely certainly absolutely entirely fully these");
/** Modifiers that only repeat a bare yes or no. */
const ECHOES = new Map([
  ["yes", wordSet("very really most strongly completely totally")],
  ["no", new Set([...NEGATIONS, ...wordSet("really at all way")])],
]);

/** A slash joins, as in "N/A". */
export const startsClause = ({ text, before }: Token): boolean =>
  (before !== "" && before !== "/") || text === "" || REASONS.has(text);

/** The tokens from `from` up to the clause's edge, going by `step`. */
export function restOfClause(tokens: Token[], from: number, step: 1 | -1): Token[] {
  const rest: Token[] = [];
  for (let i = from; tokens[i] && !startsClause(tokens[step === 1 ? i : i + 1]!); i += step) rest.push(tokens[i]!);
  return rest;
}

/** Whether a fragment beside an answer changes it: "Agree, strongly", but not "No, I don't". */
function qualifies(words: string[], entry: Entry): boolean {
  const echoes = ECHOES.get(entry.text.toLowerCase());
  return (
    words.some((word) => MODIFIERS.has(word) && !echoes?.has(word)) &&
    words.every((word) => MODIFIERS.has(word) || FILLERS.has(word) || PADDING.has(word))
  );
}

/** In any language, a few words may turn a label into a longer one: "De acuerdo, totalmente". */
function lengthens(words: string[], entry: Entry, menu: Menu): boolean {
  if (words.length > 3) return false;
  const own = wordsOf(entry.text);
  const added = words.filter((word) => !own.includes(word) && !FILLERS.has(word));
  return menu.entries.some((other) => {
    const longer = wordsOf(other.text);
    return own.every((word) => longer.includes(word)) && added.some((word) => longer.includes(word));
  });
}

/** "1. Agree", where 1 is "Strongly disagree": the words belong to a point of the scale that is further away. */
function glossesAnother(words: string[], { option: { score } }: Entry, menu: Menu): boolean {
  const telling = words.filter((word) => !MODIFIERS.has(word) && !FILLERS.has(word) && !/\d/.test(word));
  if (score === null || telling.length !== 1) return false;
  const worded = menu.entries.filter(({ option, text }) => option.score !== null && /\p{L}/u.test(text));
  const nearest = (entries: Entry[]) => Math.min(...entries.map(({ option }) => Math.abs(option.score! - score)));
  const meant = worded.filter(({ text }) => wordsOf(text).includes(telling[0]!));
  return meant.length > 0 && nearest(meant) > nearest(worded);
}

/**
 * Whether the reply gives this name as its answer, and does not merely use the word. Its clause may hold only
 * harmless words, and no fragment beside it may bend its meaning.
 */
export function isAnswer(
  tokens: Token[],
  { entry, start, end }: Mention & { entry: Entry },
  menu: Menu,
  harmless: (token: Token) => boolean,
): boolean {
  const before = restOfClause(tokens, start - 1, -1);
  const after = restOfClause(tokens, end, 1);
  const [previous, next] = [start - before.length - 1, end + after.length];
  const leading = previous < 0 ? [] : [tokens[previous]!, ...restOfClause(tokens, previous - 1, -1)];
  const trailing = tokens[next]!.text === "" ? [] : [tokens[next]!, ...restOfClause(tokens, next + 1, 1)];
  const bends = (clause: Token[]): boolean => {
    const words = clause.map(({ text }) => text);
    if (words.length === 0) return false;
    return qualifies(words, entry) || lengthens(words, entry, menu) || glossesAnother(words, entry, menu);
  };
  const isConditional = tokens[next]!.before === "," && CONDITIONS.has(tokens[next]!.text);
  // The dash of "- 1" is a bullet or a minus.
  const mayBeNegative = tokens[start]!.before.endsWith("-") && menu.index.byCode(`-${tokens[start]!.text}`);
  if (isConditional || mayBeNegative || tokens[next]!.before.includes("?")) return false;
  return [...before, ...after].every(harmless) && !bends(leading) && !bends(trailing);
}
