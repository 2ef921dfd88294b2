import { syllable } from "syllable";
import { sentences } from "./sentences.ts";
import { words } from "./words.ts";

export interface Readability {
  words: number;
  sentences: number;
  syllables: number;
  /** Flesch reading ease: higher is easier. `null` unless most words are in Latin letters. */
  ease: number | null;
  /** Flesch–Kincaid grade: US years of schooling. `null` likewise. */
  grade: number | null;
}

const LONGEST_WORD = 60;
const REMEMBERED_WORDS = 50_000;
// Counting runs dozens of patterns over a word, and a text repeats its words.
const remembered = new Map<string, number>();

/** The syllables in one English word, by rule. A number or a word in another script counts as one. */
export function syllables(word: string): number {
  let count = remembered.get(word);
  if (count === undefined) {
    count = Math.max(1, syllable(word.slice(0, LONGEST_WORD)));
    if (remembered.size === REMEMBERED_WORDS) remembered.clear();
    remembered.set(word, count);
  }
  return count;
}

/** Flesch's two formulas, which hold for English only. Several texts are pooled, and each ends a sentence. */
export function readability(text: string | readonly string[]): Readability {
  const whole = typeof text === "string" ? text : text.join("\n\n");
  const all = words(whole);
  const counts = {
    words: all.length,
    sentences: sentences(whole).length,
    syllables: all.reduce((sum, word) => sum + syllables(word), 0),
  };
  const lettered = all.filter((word) => /\p{L}/u.test(word));
  const latin = lettered.filter((word) => /\p{sc=Latin}/u.test(word));
  if (latin.length * 2 <= lettered.length) return { ...counts, ease: null, grade: null };

  const sentenceLength = counts.words / counts.sentences;
  const wordLength = counts.syllables / counts.words;
  return {
    ...counts,
    ease: 206.835 - 1.015 * sentenceLength - 84.6 * wordLength,
    grade: 0.39 * sentenceLength + 11.8 * wordLength - 15.59,
  };
}
