import { hasUnspacedScript, stem } from "@sondage/coding";
import { fold } from "@sondage/core";

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const WORD_CHARACTER = "[\\p{L}\\p{M}\\p{N}]";
const ONLY_WORDS = /^[\p{L}\p{M}\p{N}\s_'’-]+$/u;

export interface TermMatch {
  term: string;
  /** The words of the text that matched, in lower case. */
  found: string;
}

/** Korean is spaced, but joins particles to its words. */
const matchesInsideWords = (term: string): boolean => hasUnspacedScript(term) || /\p{sc=Hangul}/u.test(term);

/** Whether a label is long enough to mean something in a text: `A` is not, and `经济` is. */
export function usableLabel(label: string): boolean {
  return [...label].length >= (matchesInsideWords(label) ? 2 : 3);
}

/** The term as typed, with a word boundary at each edge that is itself part of a word. */
function literalPattern(term: string): RegExp {
  const escaped = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  if (matchesInsideWords(term)) return new RegExp(escaped, "u");
  const before = new RegExp(`^${WORD_CHARACTER}`, "u").test(term) ? `(?<!${WORD_CHARACTER})` : "";
  const after = new RegExp(`${WORD_CHARACTER}$`, "u").test(term) ? `(?!${WORD_CHARACTER})` : "";
  return new RegExp(`${before}${escaped}${after}`, "u");
}

/** Whether a word is a form of this one: by Porter stem in English, and elsewhere by all but a short ending. */
function formOf(base: string, english: boolean, stemOf: (word: string) => string): (word: string) => boolean {
  if (base.length < 3) return (word) => word === base;
  if (english && /^[a-z0-9]+$/.test(base)) return (word) => word[0] === base[0] && stemOf(word) === stemOf(base);
  const root = base.slice(0, Math.max(4, base.length - 2));
  return (word) => word === base || (base.length > 3 && word.startsWith(root) && word.length <= base.length + 3);
}

/** A function that finds these terms in a text: as typed, in any letter case, or inflected. */
export function termFinder(
  terms: readonly string[],
  { english = true, allowed = [] as readonly string[] } = {},
): (text: string) => TermMatch[] {
  const stems = new Map<string, string>();
  const stemOf = (word: string): string => stems.get(word) ?? stems.set(word, stem(word)).get(word)!;
  const exempt = new Set(allowed.map(fold));
  const searches = terms.map((term) => {
    const folded = fold(term);
    const inflects = ONLY_WORDS.test(folded) && !matchesInsideWords(folded);
    const forms = inflects ? (folded.match(WORD) ?? []).map((base) => formOf(base, english, stemOf)) : [];
    return { term, literal: literalPattern(folded), forms };
  });

  function inflected(words: string[], forms: ((word: string) => boolean)[]): string | undefined {
    for (let start = 0; forms.length > 0 && start + forms.length <= words.length; start++) {
      if (!forms.every((isForm, i) => isForm(words[start + i]!))) continue;
      const found = words.slice(start, start + forms.length).join(" ");
      if (!exempt.has(found)) return found;
    }
    return undefined;
  }

  return (text) => {
    const folded = fold(text);
    const words = folded.match(WORD) ?? [];
    return searches.flatMap(({ term, literal, forms }) => {
      const found = literal.exec(folded)?.[0] ?? inflected(words, forms);
      return found === undefined ? [] : [{ term, found }];
    });
  };
}
