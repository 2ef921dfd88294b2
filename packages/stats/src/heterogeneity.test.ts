import { expect, test } from "vitest";
import { heterogeneity } from "./heterogeneity.ts";

// R: q <- deviance(lm(y ~ 1, weights = s^-2)); pchisq(q, 3, lower.tail = FALSE)
test("Cochran's Q is the residual sum of squares of a precision-weighted mean", () => {
  const { q, df, p_value } = heterogeneity([0.42, 0.55, 0.31, 0.47], [0.05, 0.06, 0.04, 0.08]);
  expect(q).toBeCloseTo(12.22513089005, 9);
  expect(df).toBe(3);
  expect(p_value).toBeCloseTo(0.00665043231, 9);
});
