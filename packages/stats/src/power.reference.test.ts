import { expect, test } from "vitest";
import { describeReference, referenceJson } from "../../../test/reference.ts";
import { meanPower, sharePower, solvePower } from "./index.ts";

const optionsOf = (row, strict = false) => ({
  alpha: row["sig.level"],
  sides: row.alternative === "two.sided" ? 2 : 1,
  groups: row.type === "one.sample" ? 1 : 2,
  strict,
});

describeReference("power against R's power.t.test and power.prop.test", () => {
  const expected = referenceJson("tests/power.expected.json");

  test("the power of a t test", () => {
    for (const row of expected.t_test_power) {
      expect(meanPower(row.n, row.delta, optionsOf(row))).toBeCloseTo(row.power, 9);
      expect(meanPower(row.n, row.delta, optionsOf(row, true))).toBeCloseTo(row.power_strict, 9);
    }
  });

  test("its sample size and detectable effect", () => {
    for (const row of expected.t_test_n) {
      const size = (strict) => solvePower((n) => meanPower(n, row.delta, optionsOf(row, strict)), row.power, 2, 1e9);
      expect(size(false)).toBeCloseTo(row.n, 6);
      expect(size(true)).toBeCloseTo(row.n_strict, 6);
    }
    for (const row of expected.t_test_delta) {
      expect(solvePower((d) => meanPower(row.n, d, optionsOf(row)), row.power, 0, 100)).toBeCloseTo(row.delta, 8);
    }
  });

  test("two shares", () => {
    for (const row of expected.prop_test_power) {
      expect(sharePower(row.n, row.p1, row.p2, optionsOf(row))).toBeCloseTo(row.power, 9);
      expect(sharePower(row.n, row.p1, row.p2, optionsOf(row, true))).toBeCloseTo(row.power_strict, 9);
    }
    for (const row of expected.prop_test_n) {
      expect(solvePower((n) => sharePower(n, row.p1, row.p2, optionsOf(row)), row.power, 2, 1e9)).toBeCloseTo(row.n, 6);
    }
  });
});
