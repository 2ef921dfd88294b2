import { isStopWord } from "./stop-words.ts";
import { hasUnspacedScript, stem, terms } from "./words.ts";

/** Whether a term says something of its own: it is no stop word, bare number or scrap of under three letters. */
export function isContentWord(term: string): boolean {
  return (term.length >= 3 || hasUnspacedScript(term)) && !isStopWord(term) && /\p{L}/u.test(term);
}

/** The distinct stems of a text's content words. */
export function contentStems(text: string): Set<string> {
  return new Set(terms(text).filter(isContentWord).map(stem));
}

/** The content words that most texts use, each with the positions of those texts. Forms of one word count together. */
export function keywords(texts: readonly string[]): { word: string; texts: number[] }[] {
  const byStem = new Map<string, { word: string; texts: number[] }>();
  for (const [index, text] of texts.entries()) {
    for (const word of terms(text).filter(isContentWord)) {
      const root = stem(word);
      const entry = byStem.get(root) ?? { word, texts: [] };
      if (entry.texts.at(-1) !== index) entry.texts.push(index);
      byStem.set(root, entry);
    }
  }
  return [...byStem.values()].sort((a, b) => b.texts.length - a.texts.length);
}
