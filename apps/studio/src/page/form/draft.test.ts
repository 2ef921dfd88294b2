import { parseSource, templates } from "@sondage/study";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Draft, typedNumber, valueAt } from "./draft.ts";

const read = (text) => parseSource(text, "study.yaml").value;
const comments = (text) => text.match(/# .*/g);

function leaves(value, path = []) {
  if (typeof value !== "object") return [path];
  return Object.entries(value).flatMap(([key, each]) =>
    leaves(each, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

test.each([...templates.keys()])("any text put anywhere in the %s template changes that value alone", (name) => {
  const { study } = templates.get(name);
  const awkward = fc.constantFrom("007", "1.50", "true", "null", "a: b", "x # y", "{n}", "*", "- a", "two\nlines ", "");
  fc.assert(
    fc.property(fc.constantFrom(...leaves(read(study))), fc.oneof(awkward, fc.string()), (path, text) => {
      const edited = new Draft(study).set(path, text);
      const expected = read(study);
      valueAt(expected, path.slice(0, -1))[path.at(-1)] = text;
      expect(read(edited)).toEqual(expected);
      expect(comments(edited)).toEqual(expect.arrayContaining(comments(study) ?? []));
    }),
    { numRuns: 40 },
  );
});

test("labels and numbers stay as they were typed", () => {
  const draft = new Draft("options: [007, 1.50, True, 1e3, 12345678901234567890]\nn: 1\n");
  expect(draft.typed(["options", 1])).toBe("1.50");
  expect(draft.set(["n"], typedNumber("2.0"))).toBe("options: [007, 1.50, True, 1e3, 12345678901234567890]\nn: 2.0\n");
});

test("an edit through an alias or a merge leaves the other uses alone", () => {
  const draft = new Draft("a: &a {scale: &scale [low, high]}\nb: *scale\nc: {<<: *a}\n");
  const scale = ["low", "high"];
  expect(read(draft.set(["b", 0], "no"))).toEqual({ a: { scale }, b: ["no", "high"], c: { scale } });
  expect(read(draft.set(["c", "scale", 0], "no"))).toEqual({ a: { scale }, b: scale, c: { scale: ["no", "high"] } });
  expect(read(draft.remove(["a"]))).toEqual({ b: scale, c: { scale } });
  expect(read(draft.set(["a"], "text"))).toEqual({ a: "text", b: scale, c: { scale } });
  expect(read(draft.rename(["c", "scale"], "range")).c).toEqual({ range: scale });
  expect(read(draft.remove(["c", "scale"])).c).toEqual({});
});

test("an entry moves with its comment, and also past an alias of it", () => {
  const draft = new Draft("items:\n  - &one {id: a} # first\n  - *one\n  - {id: c}\n");
  const moved = draft.move(["items"], 0, 2);
  expect(read(moved).items).toEqual([{ id: "a" }, { id: "c" }, { id: "a" }]);
  expect(moved).toMatch(/# first\n$/);
});

test("a JSON file stays JSON", () => {
  const draft = new Draft('{"title": "A", "items": [{"id": "a"}]}', true);
  const item = { id: "b", text: `${"long ".repeat(30)}\nline`, min: 1, options: [] };
  expect(JSON.parse(draft.insert(["items"], 1, item))).toEqual({ title: "A", items: [{ id: "a" }, item] });
});
