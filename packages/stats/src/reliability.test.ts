import { describe, expect, it } from "vitest";
import { cohenKappa, krippendorffAlpha, reliability } from "./index.ts";

const wide = (a, b) => a.map((value, unit) => ({ unit, a: value, b: b[unit] }));
const named = (result) => Object.fromEntries(result.estimates.map((row) => [row.level, row.estimate]));

describe("reliability", () => {
  // The figures that repllm 0.4.0 prints.
  it.each([
    [[6, 5, 2, 3], [6, 6, 3, 2], 0.899, 0.947],
    [[5, 6, 2, 3], [5, 5, 2, 4], 0.903, 0.949],
  ])("gives the agreement of %s and %s", (a, b, single, average) => {
    const found = named(reliability(wide(a, b), { unit: "unit" }));
    expect(found.ICC2).toBeCloseTo(single, 3);
    expect(found.ICC2k).toBeCloseTo(average, 3);
  });

  it("reads a row per rating like a column per rater", () => {
    const rows = wide([6, 5, 2, 3, null], ["6", "6", "3", "NA", "2"]);
    const long = rows.flatMap((row) => ["a", "b"].map((rater) => ({ unit: row.unit, rater, rating: row[rater] })));
    const result = reliability(long, { unit: "unit" });
    expect(result).toEqual(reliability(rows, { unit: "unit" }));
    expect(result.counts[0]).toMatchObject({ n_units: 5, n_complete: 3, n_ratings: 8, n_missing: 2 });
  });

  it("reads categories whatever their case", () => {
    const result = reliability(wide(["Yes", "no", "constructor"], ["yes ", "No", "Constructor"]), { unit: "unit" });
    expect(named(result)).toEqual({ nominal: 1, fleiss: 1, cohen: 1 });
  });

  it.each([
    ["missing", [null, null]],
    ["the same", [4, 4]],
  ])("is unknown, and not 1, when all ratings are %s", (_, values) => {
    const result = reliability(wide(values, values), { unit: "unit" });
    expect(new Set(result.estimates.map((row) => row.estimate))).toEqual(new Set([null]));
    expect(result.warnings).toHaveLength(1);
  });

  it("refuses a word among numbers, and a repeated rating", () => {
    expect(() => reliability(wide([1, 2], [1, "five"]), { unit: "unit" })).toThrow(/Row 2: "five" in column "b"/);
    expect(() => reliability([...wide([1], [1]), ...wide([2], [2])], { unit: "unit" })).toThrow(/second time/);
  });

  it("jackknifes alpha as recomputing it without each unit would", () => {
    const units = [
      [1, 2, 1],
      [3, 3],
      [5, 4, 4],
      [2, 4],
      [1, 1, null],
    ];
    const without = units.map((_, i) => krippendorffAlpha(units.toSpliced(i, 1), "interval").estimate);
    const centre = without.reduce((a, b) => a + b) / 5;
    const expected = Math.sqrt((4 / 5) * without.reduce((sum, each) => sum + (each - centre) ** 2, 0));
    expect(krippendorffAlpha(units, "interval").std_error).toBeCloseTo(expected, 12);
  });

  // Observed credit (1 + 3/4 + 1) / 3; by chance, 4.75 over the 9 pairings.
  it("keeps the place of an unused scale point in a weighted kappa", () => {
    const pairs = [
      [1, 1],
      [1, 2],
      [5, 5],
    ];
    expect(cohenKappa(pairs, "linear").estimate).toBeCloseTo((11 / 12 - 4.75 / 9) / (1 - 4.75 / 9), 12);
  });
});
