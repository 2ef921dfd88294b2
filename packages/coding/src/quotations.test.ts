import fc from "fast-check";
import { expect, test } from "vitest";
import { checkQuotations } from "./index.ts";

const texts = [
  { id: "a", persona_id: "ann", text: "I can’t pay $1,500 (a lot).\nIt is unfair, and  I dislike it." },
  { id: "b", text: "Use C:\\new or a+b*. 这个价格太贵了" },
];
const found = (text, text_id = "a") => checkQuotations([{ text, text_id }], texts).quotations[0];

test("a quotation is copied from its source, whatever case, spacing and marks the model used", () => {
  expect(found('"i can\'t pay $1,500 (a lot). It is unfair"')).toEqual({
    text: "I can’t pay $1,500 (a lot).\nIt is unfair",
    text_id: "a",
    persona_id: "ann",
  });
  expect(found("价格太贵", "b").text).toBe("价格太贵");
});

test("words cited from the wrong text go to the one that holds them", () => {
  expect(found("C:\\new or a+b*")).toMatchObject({ text_id: "b", persona_id: "b" });
});

test.each(["I cannot pay", "I can’t … a lot", "fair, and", "like it", "I can", "pay $1", "500 (a lot)", "...", ""])(
  "%j is dropped",
  (text) => expect(checkQuotations([{ text }], texts)).toEqual({ quotations: [], dropped: [{ text }] }),
);

test("whatever is kept stands in its source", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab A.*\\('\n"), maxLength: 8 });
  fc.assert(
    fc.property(text, text, text, (before, claim, after) => {
      const source = { id: "x", text: before + claim + after };
      for (const kept of checkQuotations([{ text: claim }], [source]).quotations) {
        expect(source.text).toContain(kept.text);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
