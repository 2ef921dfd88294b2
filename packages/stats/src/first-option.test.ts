import { randomFor, range, weightedIndex } from "@sondage/core";
import { expect, test } from "vitest";
import { firstOptionEffect } from "./index.ts";

function effectOf(options, first, choices) {
  const answers = choices.flatMap((choice) => range(options).map((k) => Number(k === choice)));
  return firstOptionEffect({ options, first, answers }, randomFor(choices));
}

test("with two options it is Fisher's exact test", () => {
  // R: fisher.test(matrix(c(8, 2, 3, 7), 2))$p.value is 0.0698.
  const first = range(20).map((i) => Number(i >= 10));
  const result = effectOf(2, first, [..."00000000110001111111"].map(Number));
  expect(result.estimate).toBeCloseTo(0.25, 12);
  expect(Math.abs(result.p_value - 0.0698)).toBeLessThan(0.02);
});

test("unanimous answers show no effect, with an interval of some width", () => {
  const first = range(30).map((i) => i % 3);
  const result = effectOf(3, first, Array(30).fill(1));
  expect(result.estimate).toBeCloseTo(0, 12);
  expect(result.p_value).toBe(1);
  expect(result.ci_high).toBeGreaterThan(0.03);
});

test("needs four answers and two first options", () => {
  expect(effectOf(2, [0, 1, 0], [0, 1, 0])).toBeNull();
  expect(effectOf(2, [0, 0, 0, 0], [0, 1, 0, 1])).toBeNull();
});

test.each([
  { n: 10, tastes: [5, 2, 1, 1, 1], pull: 0 },
  { n: 40, tastes: [9, 1], pull: 0 },
  { n: 400, tastes: [5, 2, 1, 1, 1], pull: 0 },
  { n: 30, tastes: [5, 2, 1, 1, 1], pull: 0.3 },
])("holds its level, and covers the true effect: %j", ({ n, tastes, pull }) => {
  const random = randomFor([n, pull]);
  const first = range(n).map((i) => i % tastes.length);
  const truth = pull * (1 - 1 / tastes.length);
  const results = range(1000).map(() => {
    const choices = first.map((leader) => (random() < pull ? leader : weightedIndex(tastes, random)));
    return effectOf(tastes.length, first, choices);
  });
  expect(results.filter((each) => each.ci_low <= truth && truth <= each.ci_high).length).toBeGreaterThan(930);
  const rejected = results.filter((each) => each.p_value <= 0.05).length;
  if (pull === 0) expect(rejected).toBeLessThan(65);
  else expect(rejected).toBeGreaterThan(700);
});
