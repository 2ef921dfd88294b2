import type { Parsed } from "@sondage/core";
import { isRecord } from "./given.ts";
import type { Mention } from "./label-index.ts";
import type { Entry, Menu } from "./menu.ts";
import { FILLERS, HEDGES, MODIFIERS, type Token, tokensOf, wordSet, wordsOf } from "./tokens.ts";

/** A reply this long is an essay, and is not searched for an answer. */
const MAX_LENGTH = 20_000;
const REASONS = wordSet("because since");
const CONNECTORS = wordSet("and & also plus both > → followed by");
const NOTHING = /^(none|nothing|none of (these|them|the above))\.?$/i;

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

const startsClause = (token: Token): boolean => token.before !== "" || token.text === "" || REASONS.has(token.text);

/** The tokens from `from` up to the clause's edge, going by `step`. */
function restOfClause(tokens: Token[], from: number, step: 1 | -1): Token[] {
  const rest: Token[] = [];
  for (let i = from; tokens[i] && !startsClause(tokens[step === 1 ? i : i + 1]!); i += step) rest.push(tokens[i]!);
  return rest;
}

/**
 * Whether the reply gives this name as its answer, and does not merely use the word. Its clause may hold only
 * fillers and the question's own words, and no fragment beside it may bend its meaning ("Agree, strongly").
 */
function isAnswer(tokens: Token[], { start, end }: Mention, harmless: (token: Token) => boolean): boolean {
  const before = restOfClause(tokens, start - 1, -1);
  const after = restOfClause(tokens, end, 1);
  const [previous, next] = [start - before.length - 1, end + after.length];
  const neighbours = [
    previous < 0 ? [] : [tokens[previous]!, ...restOfClause(tokens, previous - 1, -1)],
    tokens[next]!.text === "" ? [] : [tokens[next]!, ...restOfClause(tokens, next + 1, 1)],
  ];
  const bends = (clause: Token[]) =>
    clause.some(({ text }) => MODIFIERS.has(text)) &&
    clause.every(({ text }) => MODIFIERS.has(text) || FILLERS.has(text));
  return [...before, ...after].every(harmless) && !tokens[next]!.before.includes("?") && !neighbours.some(bends);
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
    return isAnswer(tokens, name, harmless);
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
    // "1-3" is a range, and "2. Bike" is one option, unless the code and the label disagree.
    if (!entry || (adjoins && isCode && /[-–]/.test(text))) return undefined;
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
  const agrees = namesIn(rest, menu).every((name) => isWord(name) || (name.entry && entries?.includes(name.entry)));
  return agrees && !rest.some((token) => HEDGES.has(token.text)) ? entries : undefined;
}

/** In a ranking written "1. Bike", "2. Tram", the numbers are ranks and not codes. */
function withoutRanks(text: string): string {
  const lines = text.split(/\n|,(?= ?\d+[.):] )/).filter((line) => line.trim() !== "" && !line.trim().endsWith(":"));
  const rest = lines.map((line, index) => new RegExp(`^\\s*${index + 1}[.):]\\s+(\\S.*)$`).exec(line)?.[1]);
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
