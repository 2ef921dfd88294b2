import { groupBy, range } from "@sondage/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { importRatings, ratingRows, ratingSheets, readMaterials, readRatings, sampleMaterials } from "../index.ts";

const pool = (sizes) =>
  readMaterials(
    sizes.flatMap((size, c) => range(size).map((i) => ({ condition: `c${c}`, text: `Text ${c} and ${i}.` }))),
  );
const sizesOf = (set) => [...groupBy(set.materials, (each) => each.levels.condition).values()].map((own) => own.length);

describe("sampling", () => {
  it("gives each stratum its minimum, and the rest in proportion", () => {
    const sample = sampleMaterials(pool([1, 31, 11]), { n: 11, seed: 1 });
    expect(sizesOf(sample)).toEqual([1, 7, 3]);
    expect(sample.materials[0].material_id).toBe("m0001");
  });

  it("names the strata that a small sample omits", () => {
    const sample = sampleMaterials(pool([2, 2, 2, 2]), { n: 3, seed: 1 });
    expect(sizesOf(sample)).toEqual([1, 1, 1]);
    expect(sample.warnings).toEqual([expect.stringMatching(/too small to hold "c\d"/)]);
  });

  it("always draws exactly n different texts, or all", () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(sizes, fc.integer({ min: 1, max: 40 }), fc.nat(4), (own, n, minPerStratum) => {
        const set = pool(own);
        const { materials } = sampleMaterials(set, { n, minPerStratum, seed: n });
        expect(new Set(materials).size).toBe(Math.min(n, set.materials.length));
      }),
    );
  });
});

describe("sheets", () => {
  const set = readMaterials(
    range(12).map((i) => ({
      material_id: i === 0 ? "007" : `moral_${i}`,
      frame: i % 2 ? "moral" : "money",
      by: i < 6 ? "x" : "y",
      text: `Text ${i}.`,
    })),
    { condition: ["frame", "by"] },
  );
  const task = { dimensions: { warmth: "How warm is it?" }, scale: [1, 5], coders: 2, blindingSeed: "one" };
  const { sheets, key, instructions } = ratingSheets(set, task);
  const filled = (typed, sheet = 0) =>
    sheets[sheet].rows.map((row, i) => ({ ...row, warmth: i < typed.length ? typed[i] : 3 }));

  it("are blind, shuffled for each coder, and come with the scale", () => {
    expect(JSON.stringify([sheets, instructions])).not.toMatch(/moral|money|007/);
    const codes = sheets.map(({ rows }) => rows.map((row) => row.material_id));
    expect(codes[0]).not.toEqual(codes[1]);
    expect(codes[0].toSorted()).toEqual(codes[1].toSorted());
    expect(ratingSheets(set, { ...task, blindingSeed: "two" }).key[0].material_id).not.toBe(key[0].material_id);
    expect(instructions).toMatch(/1 \(lowest\) to 5.*How warm/s);
  });

  it.each(["rater", "text", "material_id", "Condition"])("refuse a dimension called %s", (name) => {
    expect(() => ratingSheets(set, { ...task, dimensions: { [name]: "?" } })).toThrow(/cannot be called/);
  });

  it("import with their ids, factors and scale restored", () => {
    const imported = importRatings([filled([]), filled([], 1)], key);
    expect(imported.ratings[0]).toMatchObject({ material_id: "007", levels: { frame: "money", by: "x" }, rating: 3 });
    expect(readRatings(ratingRows(imported))).toMatchObject({ factors: ["frame", "by"], scale: [1, 5] });
  });

  it("tell blank, unreadable and off-scale cells apart, and name each", () => {
    const imported = importRatings([filled(["five", null, 6, "4,5", " ４ ", "3-4", "NA"])], key);
    expect(imported.counts).toEqual({ valid: 7, blank: 2, unreadable: 2, out_of_range: 1 });
    expect(imported.problems.map((each) => `${each.place} ${each.typed}`)).toEqual([
      "Row 1 five",
      "Row 3 6",
      "Row 6 3-4",
    ]);
    expect(imported.ratings.map((each) => each.rating)).toEqual(expect.arrayContaining([4.5, 4]));
  });

  it("survive sorting, notes, other letter case and a row of averages", () => {
    const clean = filled([1, 2, 4, 5]);
    const handled = clean.toReversed().map((row, i) => ({
      Notes: "hm",
      Warmth: row.warmth,
      "Material ID": row.material_id.toLowerCase(),
      rater: i === 0 ? row.rater : null,
    }));
    const imported = importRatings([[...handled, { Warmth: 3 }]], key);
    expect(imported.ratings).toEqual(importRatings([clean], key).ratings);
    expect(imported.warnings).toEqual([expect.stringMatching(/Row 13 belongs to no text/)]);
  });

  it("take a heading to which a coder added the scale", () => {
    const renamed = (heading) => filled([]).map(({ warmth, ...row }) => ({ ...row, [heading]: warmth }));
    expect(importRatings([renamed("Warmth (1-5)")], key).ratings).toEqual(importRatings([filled([])], key).ratings);
    expect(() => importRatings([renamed("warmth (notes)")], key)).toThrow(/no column "warmth"/);
  });

  it("name a sheet that nobody filled in", () => {
    const blank = filled([], 1).map((row) => ({ ...row, warmth: null }));
    expect(importRatings([filled([]), blank], key).warnings).toEqual([
      expect.stringMatching(/^sheet 2 holds no rating/),
    ]);
  });

  it("refuse what would put a rating on the wrong text, or count it twice", () => {
    const rows = filled([]);
    const missorted = rows.map((row, i) => ({ ...row, text: rows.at(i - 1).text }));
    expect(() => importRatings([missorted], key)).toThrow(/sorted without the others/);
    expect(() => importRatings([rows, rows], key)).toThrow(/second time/);
    expect(() => importRatings([rows], [...key, key[0]])).toThrow(/in the key twice/);
    expect(() => importRatings([rows], ratingSheets(set, { ...task, blindingSeed: "two" }).key)).toThrow(
      /is not in the key/,
    );
    expect(() => importRatings([rows], key, { dimensions: ["clarity"] })).toThrow(/no column "clarity"/);
  });
});
