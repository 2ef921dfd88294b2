import { expect, test } from "vitest";
import { planPower } from "../index.ts";

const plan = (spec) => planPower({ variance_source: "published", ...spec });

test("sizes, power and effects match R's power.t.test and power.prop.test", () => {
  expect(plan({ sd: 2, effect: 1 }).n).toBe(64);
  expect(plan({ sd: 1, effect: -0.5, n: 30 }).power).toBeCloseTo(0.4778409859, 9);
  expect(plan({ sd: 1, n: 30 }).effect).toBeCloseTo(0.7356219641, 8);
  expect(plan({ share: 0.5, effect: 0.25 }).n).toBe(58);
});

test("shows what a wrong spread would mean", () => {
  // R: power.t.test(delta = 0.5, sd = c(0.8, 1.25), power = 0.8) gives 41.2 and 99.1.
  expect(plan({ sd: 1, effect: 0.5 }).sensitivity.map((row) => row.n)).toEqual([42, 64, 100]);
});

test("finds the cheapest split, and it has the power that was asked for", () => {
  // This effect needs 1,000 people alone. Broska and others' formulas give 793.3 people and 3,787 predictions.
  const question = { sd: 1, effect: 0.12537, correlation: 0.5 };
  const { n, mixed } = plan({ ...question, cost_ratio: 0.01 });
  expect(n).toBe(1000);
  expect(mixed).toMatchObject({ people: 794, personas: 3787 });
  expect(plan({ ...question, n: 794, personas: 3787 }).power).toBeCloseTo(0.8, 2);
});

test("says when personas do not pay", () => {
  const { mixed, warnings } = plan({ sd: 1, effect: 0.5, correlation: 0.15, cost_ratio: 0.01 });
  expect(mixed).toMatchObject({ people: 64, personas: 0, cost: 1 });
  expect(warnings[0]).toContain("above a correlation of 0.20");
});

test.each([
  [{ sd: 1, effect: 0.5, variance_source: undefined }, /Say where the spread/],
  [{ sd: 1, effect: 0.5, variance_source: "personas" }, /Personas vary less/],
  [{ sd: 1, effect: 0 }, /effect of 0/],
  [{ sd: 0, effect: 1 }, /above 0/],
  [{ share: 50, effect: 5 }, /write 50% as 0.5/],
  [{ share: 0.9, effect: 0.2 }, /from 0 to 1/],
  [{ sd: 1, share: 0.5, effect: 0.1 }, /either sd/],
  [{ sd: 1, effect: 1e-9 }, /up to a billion/],
  [{ sd: 1, effect: 1, cost_ratio: 0.1 }, /needs the correlation/],
])("refuses %j", (spec, message) => {
  expect(() => plan(spec)).toThrow(message);
});
