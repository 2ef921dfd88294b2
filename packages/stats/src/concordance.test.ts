import { expect, test } from "vitest";
import { kendallW } from "./index.ts";

// R 4: friedman.test(m), and W as its statistic over 5 × 3.
test("Kendall's W with ties matches Friedman's test", () => {
  // biome-ignore format: a judge to a bracket
  const found = kendallW([[1, 2, 3, 4], [2, 1, 3, 4], [1, 2, 2, 4], [3, 1, 2, 4], [1, 3, 4, 2]]);
  expect(found.chi_squared).toBeCloseTo(7.7755102040816, 10);
  expect(found.p_value).toBeCloseTo(0.0508863801377, 10);
  expect(found.w).toBeCloseTo(0.5183673469388, 10);
});

test("there is no W for one judge, or for judges who tie everything", () => {
  expect(kendallW([[1, 2, 3]])).toBeNull();
  expect(kendallW(Array(3).fill([1, 1]))).toBeNull();
});
