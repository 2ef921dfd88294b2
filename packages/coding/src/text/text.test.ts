import fc from "fast-check";
import { expect, test } from "vitest";
import { countWords, isStopWord, readability, sentences, stem, syllables, terms, words } from "../index.ts";

test("words keep their apostrophes, hyphens, digits and accents", () => {
  expect(words("Don’t pay 50,000 — a well-known café, 2.3%.")).toEqual([
    "Don’t",
    "pay",
    "50,000",
    "a",
    "well-known",
    "café",
    "2.3",
  ]);
  expect(terms("ÉTÉ Don’t नमस्ते")).toEqual(["été", "don't", "नमस्ते"]);
  expect(words("我喜欢咖啡。")).toEqual(["我", "喜欢", "咖啡"]);
});

test("length is counted between spaces, and by dictionary where there are none", () => {
  expect(countWords("The U.S. spent $50,000 — and/or more.\n")).toBe(6);
  expect(countWords("我喜欢咖啡。")).toBe(3);
  expect(countWords("  ")).toBe(0);
});

test.each([
  ["Dr. Lee paid 2.3 dollars. Was it fair? No!", 3],
  ["The U.S. Senate met at 5 p.m. They voted.", 2],
  ['She said "stop." Then she left', 2],
  ["i like it. it is cheap", 2],
  ["A wrapped\nline, tea etc. and more.", 1],
  ["Title\n\n1. First thing\n2. Second thing", 3],
  ["很好。真的吗？", 2],
  ["...", 0],
])("%j has %i sentences", (text, count) => {
  expect(sentences(text)).toHaveLength(count);
});

test("sentences are verbatim, and lose no word", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "B", "1", ".", "?", " ", "\n", '"', "Dr.", "-") });
  fc.assert(
    fc.property(texts, (text) => {
      for (const sentence of sentences(text)) expect(text).toContain(sentence);
      expect(sentences(text).flatMap(words)).toEqual(words(text));
    }),
    { seed: 1 },
  );
});

test("stems, syllables and stop words", () => {
  expect(["Prices", "pricing", "price's"].map(stem)).toEqual(["price", "price", "price"]);
  expect(["cat", "table", "readability", "42"].map(syllables)).toEqual([1, 2, 5, 1]);
  expect(["the", "doesn't", "um", "never", "constructor"].filter(isStopWord)).toEqual(["the", "doesn't", "um"]);
});

test("readability follows Flesch's formulas", () => {
  // By hand, for 6 words, 1 sentence and 6 syllables: 206.835 − 6.09 − 84.6, and 2.34 + 11.8 − 15.59.
  const { ease, grade } = readability("The cat sat on the mat.");
  expect(ease).toBeCloseTo(116.145, 9);
  expect(grade).toBeCloseTo(-1.45, 9);
  expect(readability(["no full stop", "here either"]).sentences).toBe(2);
  for (const text of ["", "12 34", "Это не английский текст."]) expect(readability(text).grade).toBeNull();
});
