import { expect, test } from "vitest";
import { describeReference, referenceJson } from "../../../test/reference.ts";
import { fisherExact, goodnessOfFit, independenceTest } from "./index.ts";

describeReference("tests on counts against R's chisq.test and fisher.test", () => {
  const expected = referenceJson("tests/chisq.expected.json");

  function expectMatch(result, row) {
    expect(result.statistic).toBeCloseTo(row.statistic, 9);
    expect(result.df).toBe(row.df);
    expect(result.p_value / row.p).toBeCloseTo(1, 9);
  }

  test("independence", () => {
    for (const row of expected.independence) {
      const result = independenceTest(row.counts);
      expectMatch(result, row);
      expect(result.min_expected).toBeCloseTo(row.min_expected, 9);
      expect(result.cramers_v).toBeCloseTo(row.cramers_v, 9);
      if (row.df > 1) continue;
      expectMatch(independenceTest(row.counts, { yates: true }), {
        statistic: row.statistic_yates,
        df: 1,
        p: row.p_yates,
      });
      expect(fisherExact(row.counts)).toBeCloseTo(row.p_fisher, 9);
    }
  });

  test("goodness of fit", () => {
    for (const row of expected.goodness_of_fit) expectMatch(goodnessOfFit(row.counts, row.probabilities), row);
  });
});
