import fc from "fast-check";
import { expect, test } from "vitest";
import {
  differenceEstimate,
  meanEstimate,
  sampleDesign,
  shareEstimate,
  weightedMean,
  weightedRatio,
} from "../index.ts";

const ones = (count, length) => Array.from({ length }, (_, row) => Number(row < count));
// R's `sleep` data.
const drug1 = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
const drug2 = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

test("independent answers give the textbook Wilson interval", () => {
  // Newcombe (1998), Statistics in Medicine 17, table II, method 3.
  for (const [count, n, low, high] of [
    [81, 263, 0.2553, 0.3662],
    [15, 148, 0.0624, 0.1605],
    [0, 20, 0, 0.1611],
    [1, 29, 0.0061, 0.1718],
  ]) {
    const share = shareEstimate(weightedMean(sampleDesign(n), ones(count, n)));
    expect(share).toMatchObject({ n, n_eff: n, method: "wilson" });
    expect(share.ci_low).toBeCloseTo(low, 4);
    expect(share.ci_high).toBeCloseTo(high, 4);
  }
});

test("differences equal Welch's and the paired t test", () => {
  const values = [...drug1, ...drug2];
  const rows = [...drug1.keys()];
  const compare = (design) =>
    differenceEstimate(
      weightedMean(design, values, rows),
      weightedMean(
        design,
        values,
        rows.map((row) => row + 10),
      ),
    );
  // R: t.test(extra ~ group, sleep), and with paired = TRUE.
  const welch = compare(sampleDesign(20));
  expect(welch.ci_low).toBeCloseTo(-3.3654832, 6);
  expect(welch.df).toBeCloseTo(17.776, 3);
  const paired = compare(sampleDesign(20, { clusters: [...rows, ...rows] }));
  expect(paired.ci_low).toBeCloseTo(-2.4598858, 6);
  expect(paired.p_value).toBeCloseTo(0.002833, 6);
  expect(paired.n).toBe(10);
});

test("copies of a row are no more people", () => {
  const once = meanEstimate(weightedMean(sampleDesign(10), drug1));
  const clusters = [...drug1.keys(), ...drug1.keys()];
  const twice = meanEstimate(weightedMean(sampleDesign(20, { clusters }), [...drug1, ...drug1]));
  expect(twice).toMatchObject({ n: 10, df: 9 });
  expect(twice.ci_low).toBeCloseTo(once.ci_low, 12);
});

test("a ratio over a subgroup's indicator is that subgroup's mean", () => {
  const design = sampleDesign(10, { weights: drug2.map(Math.abs) });
  const inside = ones(6, 10);
  const ratio = weightedRatio(
    design,
    drug1.map((value, row) => value * inside[row]),
    inside,
  );
  expect(meanEstimate(ratio)).toEqual(meanEstimate(weightedMean(design, drug1, [0, 1, 2, 3, 4, 5])));
});

test("nothing answered is unknown, not zero", () => {
  const share = weightedMean(sampleDesign(3), [Number.NaN, Number.NaN, Number.NaN]);
  expect(shareEstimate(share)).toMatchObject({ estimate: null, ci_low: null, n: 0 });
  expect(meanEstimate(share)).toMatchObject({ estimate: null, std_error: null, n: 0 });
});

test("too small a sample for its quotas says that the interval is conservative", () => {
  const design = sampleDesign(4, { calibration: [[0, 1, 2, 2]] });
  expect(shareEstimate(weightedMean(design, ones(2, 4))).method).toBe("wilson, conservative");
});

const anyRow = fc.record({
  value: fc.constantFrom(0, 0.3, 1),
  weight: fc.double({ min: 0.001, max: 1000, noNaN: true }),
  cluster: fc.nat(20),
  quota: fc.integer({ min: -1, max: 1 }),
});

test("a share's interval holds the estimate, lies within 0 and 1, and has width", () => {
  fc.assert(
    fc.property(fc.array(anyRow, { minLength: 1, maxLength: 40, size: "max" }), (rows) => {
      const column = (name) => rows.map((row) => row[name]);
      const options = { weights: column("weight"), clusters: column("cluster"), calibration: [column("quota")] };
      const mean = weightedMean(sampleDesign(rows.length, options), column("value"));
      const { estimate, ci_low, ci_high } = shareEstimate(mean);
      expect(0 <= ci_low && ci_low <= estimate && estimate <= ci_high && ci_high <= 1).toBe(true);
      expect(ci_high - ci_low).toBeGreaterThan(0.01);
      const squares = mean.influence().reduce((sum, value) => sum + value ** 2, 0);
      if (mean.n > 1) expect((squares * mean.n) / (mean.n - 1)).toBeCloseTo(mean.variance, 8);
    }),
    { numRuns: 500 },
  );
});
