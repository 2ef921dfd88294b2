import { stemmer } from "stemmer";

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*(?:(?:['’-]|(?<=\d)[.,](?=\d))[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*)*/gu;
const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
// The segmenter copies its whole input for each segment, so it is given short pieces.
const PIECE = /.{1,400}/gsu;

let segmenter: Intl.Segmenter | undefined;

/** Whether the text holds a script that puts no spaces between words, such as Chinese, Japanese or Thai. */
export function hasUnspacedScript(text: string): boolean {
  return UNSPACED.test(text);
}

function segmented(run: string): string[] {
  if (!hasUnspacedScript(run)) return [run];
  segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
  const segments = (run.match(PIECE) ?? []).flatMap((piece) => [...segmenter!.segment(piece)]);
  return segments.filter((each) => each.isWordLike).map((each) => each.segment);
}

/** The words as written, without punctuation. `don't`, `well-known`, `50,000` and `2.3` are one word each. */
export function words(text: string): string[] {
  const runs = text.normalize("NFC").match(WORD) ?? [];
  return hasUnspacedScript(text) ? runs.flatMap(segmented) : runs;
}

/** The words in the form in which they are compared: lower case, with plain apostrophes. */
export function terms(text: string): string[] {
  return words(text.toLowerCase().replaceAll("’", "'"));
}

/** Length in words: what white space separates, less bare punctuation. Unspaced scripts are split by dictionary. */
export function countWords(text: string): number {
  let count = 0;
  for (const run of text.split(/\s+/)) {
    if (LETTER_OR_DIGIT.test(run)) count += segmented(run).length;
  }
  return count;
}

/** The Porter stem of an English word, in lower case: `Prices` and `pricing` both give `price`. */
export function stem(word: string): string {
  return stemmer(word.replace(/['’]s$/i, ""));
}
