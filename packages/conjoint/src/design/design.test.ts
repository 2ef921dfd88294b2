import { range } from "@sondage/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { phones, respond } from "../../test/respond.ts";
import { analyzeConjoint, checkConjoint, choiceOptions, choiceRows, conjointItems, taskDrawer } from "../index.ts";

test("draws follow the seed and the respondent, and never break a rule", () => {
  const rule = fc.record({
    brand: fc.constantFrom("Aster", ["birch", "Cedar"]),
    price: fc.subarray(["$200", "$300"], { minLength: 1 }),
  });
  fc.assert(
    fc.property(rule, fc.integer(), fc.string(), (forbidden, seed, id) => {
      const spec = { ...phones, forbidden_combinations: [{ ...forbidden, battery: "2 days" }], profiles_per_task: 10 };
      const { profiles } = taskDrawer(spec, seed)(id, 0, 1);
      expect(taskDrawer({ ...spec, tasks: 9 }, seed)(id, 7, 1).profiles).toEqual(profiles);
      const brands = [forbidden.brand].flat().join().toLowerCase();
      const banned = ({ brand, battery, price }) =>
        brands.includes(brand.toLowerCase()) && battery === "2 days" && forbidden.price.includes(price);
      expect(profiles.filter(banned)).toEqual([]);
    }),
  );
});

test("levels appear as often as the design says", () => {
  const spec = {
    ...phones,
    probabilities: { battery: { "1 day": 3, "2 days": 1 } },
    forbidden_combinations: [{ brand: "Aster", battery: "2 days" }],
  };
  const { frequencies } = analyzeConjoint(
    respond(spec, 600, () => 0),
    choiceOptions(spec),
  );
  // Of 12 equal parts, the rule removes Aster's one with 2 days.
  expect(frequencies.slice(0, 5).map((row) => row.expected_share * 11)).toEqual(
    [3, 4, 4, 9, 2].map((parts) => expect.closeTo(parts, 12)),
  );
  for (const row of frequencies) expect(Math.abs(row.share - row.expected_share)).toBeLessThan(0.02);
});

test("attribute order is balanced over respondents, and the repeat is the first task reversed", () => {
  const draw = taskDrawer({ ...phones, repeat_task: true }, 1);
  const tops = range(30).map((person) => draw(`p${person}`, person, 1).attribute_order[0]);
  expect(tops.filter((name) => name === "price")).toHaveLength(10);
  const first = draw("p", 0, 1);
  expect(draw("p", 0, 6)).toEqual({ ...first, profiles: first.profiles.toReversed(), repeat_of: 1 });
});

test("a task shows what it records", () => {
  const spec = {
    attributes: { a: ["{x}", "y"], b: ["1", "2"] },
    question: "Which?",
    randomize_attributes: false,
    none: "Neither",
  };
  const { items, tailor } = conjointItems(spec, { seed: 1 });
  const { text, assignment: shown } = tailor("task_1", { id: "p" }, 0);
  expect(items[0].options).toEqual(["Option A", "Option B", "Neither"]);
  expect(text).toBe(
    `Option A\n- a: ${shown["A.a"]}\n- b: ${shown["A.b"]}\n\nOption B\n- a: ${shown["B.a"]}\n- b: ${shown["B.b"]}\n\nWhich?`,
  );
  expect(tailor("age", { id: "p" }, 0)).toBeUndefined();
});

test("ratings are one item for each profile, and an unusable answer keeps its row", () => {
  const spec = { attributes: phones.attributes, rating: { min: 1, max: 7 }, tasks: 1 };
  const { items, tailor } = conjointItems(spec, { seed: 1 });
  const answers = items.map(({ id }, index) => ({
    persona_id: "p",
    item_id: id,
    status: index ? "invalid" : "valid",
    score: 6,
    ...tailor(id, { id: "p" }, 0),
  }));
  expect(conjointItems(spec, { seed: 1 }).items).toHaveLength(2);
  expect([...choiceRows(spec, answers)]).toMatchObject([
    { profile: 1, score: 6, brand: answers[0].assignment["A.brand"] },
    { profile: 2, score: null, brand: answers[0].assignment["B.brand"] },
  ]);
});

test("attributes may be called what the table's own columns are", () => {
  const spec = { attributes: { Weight: ["1 kg", "2 kg"], model: ["S", "X"], constructor: ["__proto__", "b"] } };
  const { estimates } = analyzeConjoint(
    respond(spec, 60, ({ Weight }) => (Weight === "2 kg" ? -3 : 0)),
    choiceOptions(spec),
  );
  expect(estimates[1]).toMatchObject({ term: "Weight", level: "2 kg", estimate: expect.closeTo(-0.45, 1) });
});

test.each([
  [{ tasks: 2.5 }, /whole number/],
  [{ attributes: { a: ["Yes", "yes"], b: ["1", "2"] } }, /repeats an earlier label/],
  [{ attributes: { a: ["1", "2"] } }, /two attributes/],
  [{ probabilities: { brand: { Aster: 1 } } }, /"Birch" has no probability/],
  [{ forbidden_combinations: [{ brand: "Astor", battery: "1 day" }] }, /Did you mean "Aster"/],
  [{ forbidden_combinations: [{ brand: "Aster", battery: ["1 day", "2 days"] }] }, /Every profile with brand "Aster"/],
  [{ price: "brand" }, /"Aster" is not one amount/],
  [{ profiles_per_task: 1 }, /nothing to choose/],
  [{ correct_reliability: true }, /needs "repeat_task/],
  [{ market: { a: { brand: "Aster" }, b: {} } }, /"a" has no battery/],
])("refuses %j", (change, message) => {
  expect(() => checkConjoint({ ...phones, ...change })).toThrow(message);
});
