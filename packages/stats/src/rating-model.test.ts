import { normalDraw, randomFor, range } from "@sondage/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { equivalenceTest, fitRatingModel, tInterval, twoWayAnova, unitsForEquivalence } from "./index.ts";

const values = [6, 5, 7, 5, 4, 7, 7, 5, 7, 4, 4, 6, 3, 4, 2, 2, 3, 2, 4, 4, 3, 1, 3, 2];
const scores = values.map((value, i) => ({ cell: i < 12 ? "a" : "b", unit: Math.floor(i / 3), rater: i % 3, value }));
const difference = new Map(Object.entries({ a: 1, b: -1 }));

describe("the rating model", () => {
  // R: anova(lm(y ~ cell + unit + rater + rater:cell)) has mean squares 59/36, 37/6 and 11/36 on 6, 2 and 12 df.
  it("has the textbook components and error in a balanced design", () => {
    const model = fitRatingModel(scores);
    expect(model.components.unit).toBeCloseTo(0.444444444444445, 12);
    expect(model.components.rater_by_cell).toBeCloseTo(1.465277777777777, 12);
    expect(model.components.rater).toBe(0);
    const found = model.contrast(difference);
    expect(found.std_error).toBeCloseTo(1.118033988749895, 12);
    // Satterthwaite's formula, with the two rater mean squares raised by 2 / df.
    const [unit, byCell, error] = [59 / 36, (37 / 6) * 2, (11 / 36) * (7 / 6)];
    const df = (unit + byCell - error) ** 2 / (unit ** 2 / 6 + byCell ** 2 / 2 + error ** 2 / 12);
    expect(found.df).toBeCloseTo(df, 10);
  });

  // R: estimatr::lm_robust(y ~ cell, clusters = unit), and t.test on the unit means.
  it("equals CR2 by unit when raters are fixed", () => {
    const found = fitRatingModel(scores, "fixed").contrast(difference);
    expect(found.std_error).toBeCloseTo(0.522635770061855, 12);
    expect(found.df).toBeCloseTo(6, 10);
    const test = equivalenceTest(found, 3.5);
    expect(test.p_value).toBeCloseTo(0.124629948983673, 12);
    expect(test.ci_low).toBeCloseTo(1.81775781105721, 10);
  });

  // R: drop1(lm(y ~ unit + rater)).
  it("adjusts sums of squares for missing scores", () => {
    const anova = twoWayAnova(scores.filter((_, i) => ![1, 8, 9, 22].includes(i)));
    expect(anova.residual.sum).toBeCloseTo(12.20745920746, 9);
    expect(anova.units.sum).toBeCloseTo(52.64968364968, 9);
    expect(anova.raters.sum).toBeCloseTo(0.79254079254, 9);
  });

  it("does not depend on the order or the origin of the scores", () => {
    const some = fc.shuffledSubarray(scores, { minLength: 20 });
    fc.assert(
      fc.property(some, fc.integer({ min: -1000, max: 1000 }), (kept, shift) => {
        const moved = kept.toReversed().map((score) => ({ ...score, value: score.value + shift }));
        const [a, b] = [kept, moved].map((each) => fitRatingModel(each).contrast(difference));
        expect(b.std_error).toBeCloseTo(a.std_error, 8);
      }),
    );
  });

  it.each([
    ["a fifth of the scores are missing", 4, (_cell, _unit, _rater, random) => random() > 0.2],
    ["each cell has its own raters", 9, (cell, _unit, rater) => rater % 3 === cell],
    ["each of a crowd rates one unit per cell", 24, (_cell, unit, rater) => rater % 8 === unit],
  ])("covers a difference when %s", (name, raters, rates) => {
    const covered = range(500).filter((study) => {
      const random = randomFor([name, study]);
      const draws = (count, sd) => range(count).map(() => sd * normalDraw(random));
      const leniency = draws(raters, 0.7);
      const simulated = range(3).flatMap((cell) => {
        const tastes = draws(raters, 0.4);
        return draws(8, 0.5).flatMap((own, unit) =>
          range(raters)
            .filter((rater) => rates(cell, unit, rater, random))
            .map((rater) => {
              const value = own + leniency[rater] + tastes[rater] + 0.8 * normalDraw(random);
              return { cell: "abc"[cell], unit: cell * 8 + unit, rater, value };
            }),
        );
      });
      const { estimate, std_error, df } = fitRatingModel(simulated).contrast(difference);
      const { ci_low, ci_high } = tInterval(estimate, std_error, df);
      return ci_low < 0 && ci_high > 0;
    });
    expect(covered.length / 500).toBeGreaterThanOrEqual(0.93);
  });
});

describe("equivalence", () => {
  it.each([
    [0.1, 0.1, "equivalent"],
    [0.1, 0.4, "inconclusive"],
    [0.9, 0.2, "different"],
    [0, Number.NaN, "inconclusive"],
  ])("calls a difference of %s with an error of %s %s", (estimate, std_error, verdict) => {
    expect(equivalenceTest({ estimate, std_error, df: 30 }, 0.5).verdict).toBe(verdict);
  });

  // 2(1.645 / 0.36)² = 41.8, and 2((1.645 + 1.282) / 0.36)² = 132.2.
  it("says how many units a verdict needs", () => {
    expect(unitsForEquivalence(1, 0.36, { power: 0 })).toBe(42);
    expect(unitsForEquivalence(1, 0.36)).toBe(133);
    expect(unitsForEquivalence(1, 0.36, { floor: 0.02 })).toBeNull();
  });
});
