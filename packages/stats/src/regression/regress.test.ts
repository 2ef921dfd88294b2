import { normalDraw, randomFor, range } from "@sondage/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { levelDifference, linearContrasts, nestedFTest, regress, waldTest } from "./index.ts";

const i = range(120);
const factor = (codes, size) => ({ codes: Int32Array.from(codes), size });
const a = factor(
  i.map((k) => (k * k + Math.floor(k / 7)) % 3),
  3,
);
const b = factor(
  i.map((k) => (Math.floor(k / 2) + Math.floor(k / 11)) % 2),
  2,
);
const x = { values: Float64Array.from(i, Math.cos) };
const weights = Float64Array.from(i, (k) => 1 + ((k * 7) % 5));
// Clusters of 1 to 21 rows, on both sides of the size at which CR2 compresses them.
const clusters = Int32Array.from(i, Math.sqrt);
const outcome = Float64Array.from(
  i,
  (k) => Math.sin(k * k) + 0.5 * (a.codes[k] === 1) + 0.3 * Math.cos(k) + Math.sin(clusters[k]),
);
const model = { outcome, terms: [a, b, x] };
const effect = levelDifference(0, 1, 0);
const slope = [{ term: 2, weight: 1 }];

describe("against estimatr 1.0.0", () => {
  // lm_robust(y ~ a + b + x, weights = w, clusters = g, se_type = …): a1 with its error and df, then x's error and df.
  test.each([
    ["hc2", false, 0.734517745554, 0.219689470994, 115, 0.140165406969, 115],
    ["cr0", false, 0.734517745554, 0.206350207962, 10, 0.135141978195, 10],
    ["cr1", false, 0.734517745554, 0.220153611389, 10, 0.144182042964, 10],
    ["cr2", false, 0.734517745554, 0.225203896068, 7.36100147553, 0.146542261098, 7.31821837322],
    ["hc2", true, 0.683534446803, 0.235332522315, 115, 0.148627645619, 115],
    ["cr0", true, 0.683534446803, 0.18947702667, 10, 0.153219535624, 10],
    ["cr1", true, 0.683534446803, 0.20215173083, 10, 0.163468864103, 10],
    ["cr2", true, 0.683534446803, 0.206194266776, 7.14837374949, 0.168158296717, 7.009478177],
  ])("%s, weighted: %s", (se, weighted, ...expected) => {
    const fit = regress({
      ...model,
      se,
      weights: weighted ? weights : undefined,
      clusters: se === "hc2" ? undefined : clusters,
    });
    const [first, second] = linearContrasts(fit, [effect, slope]);
    const found = [first.estimate, first.std_error, first.df, second.std_error, second.df];
    expect(found).toEqual(expected.map((value) => expect.closeTo(value, 9)));
  });

  // lm_robust(y ~ a + b, weights = 1 + k %% 2, clusters = ifelse(k < 60, k %/% 2, k)): a1's error and df.
  test.each([
    [false, 0.23256359925, 56.424328181217],
    [true, 0.244575051362, 47.070026930011],
  ])("cr2 with many clusters that are alike, weighted: %s", (weighted, ...expected) => {
    const fit = regress({
      outcome,
      terms: [a, b],
      weights: weighted ? Float64Array.from(i, (k) => 1 + (k % 2)) : undefined,
      clusters: Int32Array.from(i, (k) => (k < 60 ? k / 2 : k)),
    });
    const [{ std_error, df }] = linearContrasts(fit, [effect]);
    expect([std_error, df]).toEqual(expected.map((value) => expect.closeTo(value, 9)));
  });

  test("joint tests, with a redundant contrast ignored", () => {
    const fit = regress({ ...model, clusters, se: "cr1" });
    const all = [effect, levelDifference(0, 2, 0), levelDifference(0, 2, 1), levelDifference(1, 1, 0), slope];
    // lm_robust(…, se_type = "stata")$fstatistic, and anova(lm(y ~ b), lm(y ~ a + b + x)).
    expect(waldTest(fit, all)).toMatchObject({ f: expect.closeTo(6.29868732382, 9), df1: 4, df2: 10 });
    expect(nestedFTest(regress({ outcome, terms: [b] }), fit).f).toBeCloseTo(5.50679, 4);
  });
});

describe("what the data cannot say is null", () => {
  test("a confounded term or an empty level, and nothing else", () => {
    const fit = regress({ outcome, terms: [{ ...a, size: 4 }, b, x, b], clusters });
    const [kept, empty, confounded] = linearContrasts(fit, [
      effect,
      levelDifference(0, 3, 0),
      levelDifference(1, 1, 0),
    ]);
    expect(kept.std_error).toBeCloseTo(linearContrasts(regress({ ...model, clusters }), [effect])[0].std_error, 12);
    expect([empty.estimate, confounded.estimate, fit.rank]).toEqual([null, null, 5]);
    expect(waldTest(fit, [levelDifference(1, 1, 0)])).toBeNull();
  });

  test.each([undefined, clusters])("the error of an arm with one member", (groups) => {
    const arms = factor(
      i.map((k) => (k === 0 ? 2 : k % 2)),
      3,
    );
    const fit = regress({ outcome, terms: [arms], clusters: groups });
    const [usual, lone] = linearContrasts(fit, [effect, levelDifference(0, 2, 0)]);
    expect(usual.std_error).toBeGreaterThan(0);
    expect(lone).toMatchObject({ estimate: expect.any(Number), std_error: null, p_value: null });
  });

  test("everything, when there are no rows", () => {
    expect(
      linearContrasts(regress({ outcome: new Float64Array(), terms: [factor([], 2)] }), [effect])[0].estimate,
    ).toBeNull();
  });
});

test("the order of rows, the scale of weights and incomplete rows change nothing", () => {
  const order = fc.shuffledSubarray(i, { minLength: i.length });
  const [expected] = linearContrasts(regress({ ...model, weights, clusters }), [effect]);
  fc.assert(
    fc.property(order, fc.integer({ min: -4, max: 6 }), (rows, power) => {
      const moved = (column, extra) => column.constructor.from([...rows.map((row) => column[row]), ...extra]);
      const fit = regress({
        outcome: moved(outcome, [Number.NaN, 9, 9]),
        terms: [
          factor(moved(a.codes, [0, -1, 0]), 3),
          factor(moved(b.codes, [0, 0, 0]), 2),
          { values: moved(x.values, [1, 1, 1]) },
        ],
        weights: moved(weights, [1, 1, 0]).map((weight) => weight * 10 ** power),
        clusters: moved(clusters, [0, 0, 0]),
      });
      const [found] = linearContrasts(fit, [effect]);
      for (const key of ["estimate", "std_error", "df"]) expect(found[key]).toBeCloseTo(expected[key], 9);
    }),
    { numRuns: 20 },
  );
});

test("with 16 clusters, a joint CR2 test of 7 contrasts keeps its size and CR1's does not", () => {
  const random = randomFor(["size"]);
  const rejected = { cr1: 0, cr2: 0 };
  const contrasts = range(7).map((level) => levelDifference(0, level + 1, 0));
  for (let trial = 0; trial < 300; trial++) {
    const data = {
      outcome: Float64Array.from(range(128), () => normalDraw(random)),
      terms: [
        factor(
          range(128).map(() => random() * 8),
          8,
        ),
      ],
      clusters: Int32Array.from(range(128), (row) => row / 8),
    };
    for (const se of ["cr1", "cr2"]) rejected[se] += waldTest(regress({ ...data, se }), contrasts)?.p_value < 0.05;
  }
  expect(rejected.cr2 / 300).toBeLessThan(0.075);
  expect(rejected.cr1 / 300).toBeGreaterThan(0.15);
});
