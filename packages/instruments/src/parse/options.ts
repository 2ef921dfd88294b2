import type { Parsed } from "@sondage/core";
import { isAnswer, REASONS, restOfClause, startsClause } from "./clauses.ts";
import { isRecord } from "./given.ts";
import type { Mention } from "./label-index.ts";
import type { Entry, Menu } from "./menu.ts";
import { FILLERS, HEDGES, MODIFIERS, NEGATIONS, type Token, tokensOf, wordSet, wordsOf } from "./tokens.ts";

/** A reply this long is an essay, and is not searched for an answer. */
const MAX_LENGTH = 20_000;
const CONNECTORS = wordSet("and & also plus both > → followed by");
const NOTHING = /^(none|nothing|none of (these|them|the above))\.?$/i;
const BACKWARDS = /\b(worst|least|lowest)\b.{0,20}\bto (the |my )?(best|most|highest)\b|\b(ascending|reverse) order/i;

type Name = Mention & { isCode?: boolean };

/** Whether this token and the next are the letters of "e.g." or "D.C.". */
function abbreviates(tokens: Token[], start: number): boolean {
  const pair = [tokens[start], tokens[start + 1]];
  const dotted = tokens[start + 1]?.before === "." && tokens[start + 2]?.before.startsWith(".") === true;
  return dotted && pair.every((token) => /^[a-z]$/.test(token?.text ?? ""));
}

/** The labels in a reply, and the codes that stand apart as codes do: "B.", "(2)", "option B", "2 Bike". */
function namesIn(tokens: Token[], menu: Menu): Name[] {
  const labels = menu.index.mentions(tokens);
  const inLabel = new Set(labels.flatMap(({ start, end }) => tokens.slice(start, end)));
  const codes = tokens.flatMap((token, start) => {
    const entry = menu.index.byCode(token.text);
    const next = tokens[start + 1];
    if (!entry || !next || inLabel.has(token) || abbreviates(tokens, start) || abbreviates(tokens, start - 1))
      return [];
    const isWord = token.text === "a" || token.text === "i";
    const standsApart = next.before !== "" || next.text === "" || CONNECTORS.has(next.text) || next.text === "or";
    const opensLabel = token.text === "a" && labels.some((label) => label.start === start + 1 && label.entry === entry);
    return !isWord || standsApart || opensLabel ? [{ entry, start, end: start + 1, isCode: true }] : [];
  });
  return [...labels, ...codes].sort((a, b) => a.start - b.start);
}

/**
 * Whether a reply opens with its answer, and the other options that it names are mere words of the explanation, as in
 * "Yes, I have no doubt". A bare code is not trusted against another option's label.
 */
function onlyExplains(tokens: Token[], lead: Name[], rivals: Name[]): boolean {
  const { end } = lead.at(-1)!;
  const isFiller = (token: Token) => FILLERS.has(token.text);
  if (!tokens.slice(0, lead[0]!.start).every(isFiller) || !startsClause(tokens[end]!)) return false;
  if (tokens.slice(end).some(({ text }) => HEDGES.has(text))) return false;
  const isSettled =
    lead.some((name) => !name.isCode) && (/[.!\n]/.test(tokens[end]!.before) || REASONS.has(tokens[end]!.text));
  return rivals.every((rival) => {
    const before = restOfClause(tokens, rival.start - 1, -1);
    const after = restOfClause(tokens, rival.end, 1);
    if (before.length === 0 || [...before, ...after].every((token) => isFiller(token) || MODIFIERS.has(token.text)))
      return false;
    const isWord = rival.isCode || (rival.end === rival.start + 1 && /^(no|\d+)$/.test(tokens[rival.start]!.text));
    return isSettled || (isWord && after.length > 0);
  });
}

function findOne(text: string, menu: Menu, question: string): Entry | undefined {
  const exact = menu.index.exact(text);
  if (exact || text.length > MAX_LENGTH) return exact;
  const tokens = tokensOf(text);
  const all = namesIn(tokens, menu);
  const entry = all[0]?.entry;
  if (!entry) return undefined;
  const rivals = all.filter((name) => name.entry !== entry);
  const names =
    rivals.length === 0
      ? all
      : all.filter((name, i) => i === 0 || (i === 1 && name.entry === entry && name.start === all[0]!.end));
  if (rivals.length > 0 && !onlyExplains(tokens, names, rivals)) return undefined;
  const named = new Set(names.flatMap(({ start, end }) => tokens.slice(start, end)));
  const asked = new Set(wordsOf(question));
  return names.some((name) => {
    // A short label is often an ordinary word, as in "no car" or "2 buses".
    const mayEcho = !name.isCode && !MODIFIERS.has(tokens[name.start]!.text) && !/^-?\d/.test(entry.text);
    const harmless = (token: Token) =>
      named.has(token) || FILLERS.has(token.text) || (mayEcho && asked.has(token.text) && !MODIFIERS.has(token.text));
    return isAnswer(tokens, { ...name, entry }, menu, harmless);
  })
    ? entry
    : undefined;
}

/** The one option that a reply gives. Anything that could be read in two ways is a problem, never a guess. */
export function readOne(given: unknown, menu: Menu, question = ""): Parsed<Entry> {
  const only = Array.isArray(given) && given.length === 1 ? given[0] : given;
  const entry =
    typeof only === "string" || typeof only === "number" ? findOne(String(only), menu, question) : undefined;
  if (entry) return { value: entry };
  return { problem: `Give exactly one ${menu.codeName} from the list, and nothing else.` };
}

/** The options of a plain list. Every word must be accounted for, so "all but the bus" is never read as the bus. */
function findMany(text: string, menu: Menu, ranked: boolean): Entry[] | undefined {
  const exact = menu.index.exact(text);
  if (exact || text.length > MAX_LENGTH) return exact && [exact];
  const tokens = tokensOf(ranked ? withoutRanks(text) : text);
  const names = namesIn(tokens, menu);
  const named = new Set(names.flatMap(({ start, end }) => tokens.slice(start, end)));
  const idle = (word: string) => word === "" || FILLERS.has(word) || CONNECTORS.has(word);
  if (names.length === 0 || !tokens.every((token) => named.has(token) || idle(token.text))) return undefined;

  const entries: Entry[] = [];
  for (const [i, { entry, start, isCode }] of names.entries()) {
    const previous = names[i - 1];
    const adjoins = previous?.isCode && previous.end === start;
    // "1-3" and "1 to 3" are ranges, and "2. Bike" is one option, unless the code and the label disagree.
    const spans = previous && tokens.slice(previous.end, start).some((token) => token.text === "to");
    if (!entry || spans || (adjoins && isCode && /\p{Pd}|\.\.|…/u.test(text))) return undefined;
    if (!adjoins || isCode || /[,;\n]/.test(tokens[start]!.before)) entries.push(entry);
    else if (previous.entry !== entry) return undefined;
  }
  return entries;
}

/** A list, then a blank line, then an explanation that names no option beyond it. */
function findExplained(text: string, menu: Menu, ranked: boolean): Entry[] | undefined {
  const gap = text.search(/\n[ \t\r]*\n/);
  if (gap < 0 || text.length > MAX_LENGTH) return undefined;
  const entries = findMany(text.slice(0, gap), menu, ranked);
  const rest = tokensOf(text.slice(gap));
  // In "my 2 children", 2 is no code.
  const isWord = ({ isCode, start, end }: Name) => isCode && !startsClause(rest[start]!) && !startsClause(rest[end]!);
  const names = namesIn(rest, menu);
  const agrees = names.every((name) => isWord(name) || (name.entry && entries?.includes(name.entry)));
  const isDenied = ({ start }: Name) =>
    NEGATIONS.has(rest[start - (rest[start - 1]?.text === "the" ? 2 : 1)]?.text ?? "");
  const takesBack = rest.some((token) => HEDGES.has(token.text)) || names.some(isDenied);
  return agrees && !takesBack && !(ranked && BACKWARDS.test(text)) ? entries : undefined;
}

/** In a ranking written "1. Bike", "2. Tram", the numbers are ranks and not codes. In "1: 2" either may be. */
function withoutRanks(text: string): string {
  const lines = text
    .replaceAll("*", "")
    .split(/\n|,(?= ?\d+[.):] )/)
    .filter((line) => line.trim() !== "" && !line.trim().endsWith(":"));
  const rest = lines.map(
    (line, index) => new RegExp(`^\\s*${index + 1}(?:[.)]|:(?!\\s+\\d+\\s*$))\\s+(\\S.*)$`).exec(line)?.[1],
  );
  return rest.every((line) => line !== undefined) ? rest.join("\n") : text;
}

/** The options that a reply lists, in its own order. */
export function readMany(
  given: unknown,
  menu: Menu,
  rules: { allowNone?: boolean; ranked?: boolean },
): Parsed<Entry[]> {
  const problem = { problem: `Give ${menu.codeName}s from the list, separated by commas, and nothing else.` };
  if (Array.isArray(given)) {
    const reads = given.map((each) => readOne(each, menu));
    return reads.every((read) => "value" in read) ? { value: reads.map((read) => read.value) } : problem;
  }
  if (isRecord(given) || given === null || given === undefined) return problem;
  const ranked = rules.ranked ?? false;
  const entries = findMany(String(given), menu, ranked) ?? findExplained(String(given), menu, ranked);
  if (entries) return { value: entries };
  return rules.allowNone && NOTHING.test(String(given).trim()) ? { value: [] } : problem;
}
