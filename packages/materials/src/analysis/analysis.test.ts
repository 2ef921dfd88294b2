import { normalDraw, randomFor, range } from "@sondage/core";
import { describe, expect, it } from "vitest";
import { analyseRatings, compareTiers, readRatings } from "../index.ts";

/** `{ condition: [a text's rating, or its ratings by each rater] }` */
const rowsOf = (conditions, extra = {}) =>
  Object.entries(conditions).flatMap(([condition, texts]) =>
    texts.flatMap((ratings, i) =>
      [ratings]
        .flat()
        .map((rating, rater) => ({ material_id: condition + i, condition, rater, dimension: "d", rating, ...extra })),
    ),
  );
const analyse = (conditions, options = {}) =>
  analyseRatings(readRatings(rowsOf(conditions)), { targets: { a: "d" }, ...options });

describe("the margin", () => {
  // The figures that repllm 0.4.0 prints.
  it.each([
    [[6, 6], [3, 2], 3.5, 7],
    [[6, 7], [2, 3], 4, 5.66],
  ])("of %s over %s", (a, b, margin, d) => {
    const [found] = analyse({ a, b, c: [1, 1, 4, 1] }).recovery;
    expect(found).toMatchObject({ nearest: "b", margin, is_highest: true });
    expect(found.margin_d).toBeCloseTo(d, 2);
  });

  it("is not recovered merely for being highest", () => {
    const [found] = analyse({ a: [4.01, 4.02, 4, 4.01], b: [4, 4.001, 3.999, 4] }).recovery;
    expect(found).toMatchObject({ is_highest: true, verdict: "not_recovered" });
  });

  it("must clear every rival, not just the nearest", () => {
    const texts = { a: [6, 6.2, 5.8, 6], b: [4, 4.2, 3.8, 4] };
    expect(analyse(texts).recovery[0].verdict).toBe("recovered");
    expect(analyse({ ...texts, c: [1, 6.5] }).recovery[0]).toMatchObject({ nearest: "b", verdict: "inconclusive" });
  });

  it("has no interval on one text, or on no variation", () => {
    for (const texts of [
      {
        a: [[6, 7, 5]],
        b: [
          [2, 3, 2],
          [1, 2, 4],
        ],
      },
      { a: [0.1 + 6.2, 6.3], b: [2, 2] },
    ]) {
      expect(analyse(texts).recovery[0]).toMatchObject({ is_highest: true, ci_low: null, verdict: "inconclusive" });
    }
    expect(analyse({ a: [6, 6], b: [2, 2] }).recovery[0].margin_d).toBeNull();
  });

  it("flags a text that is rated like the rival's", () => {
    expect(analyse({ a: [6, 7, 6, 2], b: [2, 3, 2, 1] }).flags).toMatchObject([{ material_id: "a3" }]);
  });
});

describe("ratings", () => {
  it("counts texts and ratings apart", () => {
    const { by_condition } = analyse({
      a: [
        [5, 6, 7],
        [5, 5, 6],
        [6, 7, 7],
      ],
      b: [1, 2],
    });
    expect(by_condition[0]).toMatchObject({ n_materials: 3, n_ratings: 9 });
  });

  it("converts numeric text, and refuses what is ambiguous, repeated or off the scale", () => {
    expect(analyse({ a: ["6", " 7.0"], b: [2, 3] }).recovery[0].margin).toBe(4);
    expect(() => analyse({ a: ["6-7"], b: [2] })).toThrow(/Row 1: "6-7"/);
    expect(() => readRatings([...rowsOf({ a: [1] }), ...rowsOf({ a: [2] })])).toThrow(/second time/);
    expect(() => readRatings(rowsOf({ a: [99] }), { scale: [1, 7] })).toThrow(/99 is not on the scale/);
    expect(() => readRatings(rowsOf({ a: [1] }), { scale: [1, Number.NaN] })).toThrow(/The scale/);
  });

  it("refuses a target that names an absent condition or dimension", () => {
    expect(() => analyse({ b: [1, 2], c: [3, 4] })).toThrow(/"a" is not a condition/);
    expect(() => analyse({ a: [1], b: [3] }, { targets: { a: "warmth" } })).toThrow(/not a rated dimension/);
  });

  it("treats personas on one model as fixed, and says so", () => {
    const texts = {
      a: [
        [6, 7, 5],
        [5, 7, 4],
      ],
      b: [
        [2, 1, 4],
        [1, 1, 3],
      ],
    };
    expect(analyse(texts).raters).toBe("random");
    const found = analyseRatings(readRatings(rowsOf(texts, { rater_model: "m" })));
    expect(found.raters).toBe("fixed");
    expect(found.warnings.join()).toMatch(/this model only.*share a model/);
  });

  it("tests equivalence only among conditions that do not target the dimension", () => {
    const flat = (centre) => range(12).map((i) => centre + (i % 3) / 5);
    const { off_target } = analyse({ a: flat(6), b: flat(2), c: flat(2.1), e: flat(3.5), f: [1, 4] });
    const verdicts = Object.fromEntries(off_target.map((row) => [row.condition_1 + row.condition_2, row.verdict]));
    expect(verdicts).toMatchObject({ bc: "equivalent", be: "different", bf: "inconclusive" });
    expect(Object.keys(verdicts).join()).not.toContain("a");
  });
});

it("calls at most about 5 in 100 faultless sets different, however many pairs it compares", () => {
  const condemned = range(400).filter((study) => {
    const random = randomFor(["faultless", study]);
    const texts = (mean) => range(8).map(() => mean + 0.7 * normalDraw(random));
    const { off_target } = analyse({ a: texts(5), b: texts(4), c: texts(4), e: texts(4), f: texts(4), g: texts(4) });
    return off_target.some((row) => row.verdict === "different");
  });
  expect(condemned.length / 400).toBeLessThan(0.06);
});

describe("the texts that a verdict needs", () => {
  // With an SD of 1: 2((1.645 + 1.282) / 0.36)² = 132.2 to show equivalence, and 2(1.960 + 0.842)² = 15.7 to show a gap of 1.
  it.each([
    [[2, 3, 4], 133],
    [[3, 4, 5], 16],
  ])("for %s against 2,3,4 are %s", (c, needed) => {
    const { off_target } = analyse({ a: [7, 6], b: [2, 3, 4], c }, { equivalenceBound: 0.36 });
    expect(off_target).toMatchObject([{ verdict: "inconclusive", texts_needed: needed }]);
  });
});

describe("several factors", () => {
  const analyseCells = (cells) => {
    const rows = rowsOf(cells).map((row) => ({ ...row, frame: row.condition[0], speaker: row.condition[1] }));
    const { estimates } = analyseRatings(readRatings(rows, { condition: ["frame", "speaker"] }), {
      targets: { a: "d" },
    });
    return (quantity, level) => estimates.find((row) => row.quantity === quantity && row.level === level);
  };

  // Each cell's mean has variance 1/4, so the difference in differences has variance 1.
  it("gives cells, main effects and the interaction", () => {
    const find = analyseCells({ ax: [6, 7], bx: [2, 3], ay: [4, 5], by: [2, 3] });
    expect(find("mean", "a / y").estimate).toBe(4.5);
    expect(find("contrast", "y")).toMatchObject({ estimate: -1, std_error: 0.5, reference: "x" });
    expect(find("interaction", "b × y")).toMatchObject({ estimate: 2, std_error: 1 });
  });

  it("does not let an excluded cell confound a margin", () => {
    expect(analyseCells({ ax: [3, 4], bx: [1, 2], ay: [6, 7] })("margin", "a").estimate).toBe(2);
  });

  it("gives a main effect an interval when each cell has one text", () => {
    expect(analyseCells({ ax: [6], bx: [2], ay: [7], by: [3] })("margin", "a").std_error).toBeCloseTo(Math.SQRT1_2, 12);
  });
});

describe("the two tiers", () => {
  const means = { a: [6, 5, 5.5, 6], b: [2, 3, 2.5, 2] };
  const tier = (rate) =>
    readRatings(
      rowsOf(
        Object.fromEntries(Object.entries(means).map(([name, own]) => [name, own.map((mean) => rate(mean, name))])),
      ),
    );
  const compare = (synthetic, human) =>
    Object.fromEntries(
      compareTiers(synthetic, human, { targets: { a: "d" } }).estimates.map((row) => [row.quantity, row.estimate]),
    );

  it("do not disagree merely because one is noisier", () => {
    const found = compare(
      tier((mean) => [mean, mean]),
      tier((mean) => [mean - 1, mean + 1]),
    );
    expect(found).toEqual({ correlation: expect.closeTo(1, 12), bias: 0, margin_difference: 0 });
  });

  it("differ in scale points", () => {
    const found = compare(
      tier((mean, name) => (name === "a" ? mean + 1 : mean)),
      tier((mean) => mean),
    );
    expect(found).toMatchObject({ bias: 0.5, margin_difference: 1 });
  });
});

describe("coverage of the margin in 2,000 studies with three crossed raters", () => {
  it.each([
    ["raters differ in what they see in each condition", { means: [5, 3, 2], texts: 8, byCondition: 0.5 }],
    ["two rivals are tied", { means: [5, 3, 3], texts: 4, byCondition: 0.3 }],
    ["two conditions leave the raters two degrees of freedom", { means: [5, 3], texts: 20, byCondition: 0.5 }],
  ])("is at least 93 in 100 when %s", (name, { means, texts, byCondition }) => {
    const covered = range(2000).filter((study) => {
      const random = randomFor([name, study]);
      const draws = (count, sd) => range(count).map(() => sd * normalDraw(random));
      const leniency = draws(3, 0.5);
      const conditions = means.map((mean, i) => {
        const views = draws(3, byCondition);
        const rated = draws(texts, 0.5).map((text) =>
          draws(3, 0.7).map((error, r) => mean + text + leniency[r] + views[r] + error),
        );
        return ["abc"[i], rated];
      });
      const ratings = rowsOf(Object.fromEntries(conditions)).map((row) => ({
        ...row,
        levels: { condition: row.condition },
      }));
      const set = { factors: ["condition"], scale: [1, 7], ratings, warnings: [] };
      const [{ ci_low, ci_high }] = analyseRatings(set, { targets: { a: "d" } }).recovery;
      return ci_low < 2 && ci_high > 2;
    });
    expect(covered.length / 2000).toBeGreaterThanOrEqual(0.93);
    expect(covered.length / 2000).toBeLessThan(0.99);
  });
});
