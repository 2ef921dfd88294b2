import { describe, expect, test } from "vitest";
import { find, phones, phoneUtility, respond } from "../../test/respond.ts";
import { choiceModel, choiceOptions } from "../index.ts";

const market = {
  basic: { brand: "Aster", battery: "1 day", price: "$200" },
  plus: { brand: "Birch", battery: "2 days", price: "350" },
};
const spec = { ...phones, none: "Neither", market };
const rows = respond(spec, 300, (profile) => (profile ? phoneUtility(profile) : -2)).map((row, index) => ({
  ...row,
  weight: 1 + (Math.floor(index / 15) % 3),
}));
const result = choiceModel(rows, choiceOptions(spec));

describe("with weights and a none option", () => {
  test.each([
    ["part_worth", "Birch", 0.440695456577, 0.108382868],
    ["price_slope", "price", -0.00809265099926, 0.0004580031476],
    ["none_utility", "none", -2.08733279957, 0.1730831887],
    ["wtp", "2 days", 104.476640338, 13.80028156],
    ["importance", "price", 0.511307513449, 0.02509989699],
    ["market_share", "plus", 0.398030264624, 0.03159066228],
  ])("%s of %s equals survival::clogit's", (quantity, level, estimate, error) => {
    // clogit(chosen ~ brand + battery + price + none + strata(respondent, task), weights = weight, cluster = respondent,
    // method = "breslow"), the variance times G/(G − 1). Derived rows: the delta method, on numerical gradients.
    expect(find(result, quantity, level)).toMatchObject({
      estimate: expect.closeTo(estimate, 8),
      std_error: expect.closeTo(error, 7),
    });
  });

  test("Fieller's interval equals the roots that uniroot finds", () => {
    expect(find(result, "wtp", "2 days")).toMatchObject({
      ci_low: expect.closeTo(78.3597020732, 6),
      ci_high: expect.closeTo(133.0718717543, 6),
    });
  });

  test("the true values are inside the intervals", () => {
    for (const [quantity, level, truth] of [
      ["wtp", "2 days", 100],
      ["price_slope", "price", -0.008],
      ["none_utility", "none", -2],
    ]) {
      expect(find(result, quantity, level).ci_low).toBeLessThan(truth);
      expect(find(result, quantity, level).ci_high).toBeGreaterThan(truth);
    }
  });
});

describe("willingness to pay", () => {
  const fit = (utility) => choiceModel(respond(phones, 200, utility), choiceOptions(phones));

  test.each([0, 0.004])("is withheld when the price slope is %f", (slope) => {
    const { estimates, warnings } = fit(({ price }) => slope * price.slice(1));
    expect(estimates.some((row) => row.quantity === "wtp")).toBe(false);
    expect(warnings).toEqual([expect.stringMatching(/withheld/)]);
  });

  test("is flagged beyond the tested range", () => {
    const found = fit(({ battery, price }) => (battery === "2 days" ? 2 : 0) - 0.004 * price.slice(1));
    expect(find(found, "wtp", "2 days").method).toMatch(/outside the tested range/);
    expect(find(found, "wtp", "Birch").method).toBe("fieller");
  });
});

describe("separation", () => {
  test("a level that always loses has no part-worth, and the others keep theirs", () => {
    const table = respond(phones, 300, (profile) => phoneUtility(profile) - (profile.brand === "Cedar" ? 99 : 0));
    const found = choiceModel(table, choiceOptions(phones));
    expect(find(found, "part_worth", "Cedar").estimate).toBeNull();
    expect(Math.abs(find(found, "part_worth", "2 days").estimate - 0.8)).toBeLessThan(0.25);
    expect(found.warnings[0]).toMatch(/without exception/);
  });

  test.each([1, 2, 3, 4])("a chooser with no noise has none at all (seed %i)", (seed) => {
    const found = choiceModel(respond(phones, 10 * seed, phoneUtility, { seed, noise: 0 }), choiceOptions(phones));
    expect(found.estimates.filter((row) => row.estimate)).toEqual([]);
  });
});

test("an attribute that is fixed within tasks is refused, and the rest stand", () => {
  const table = respond(phones, 50, phoneUtility).map((row) => ({ ...row, day: row.task % 2 }));
  const options = { outcome: "chosen", respondent: "respondent", task: "task", attributes: ["battery", "day"] };
  const found = choiceModel(table, options);
  expect(find(found, "part_worth", "1").estimate).toBeNull();
  expect(find(found, "part_worth", "2 days").estimate).toBeCloseTo(
    find(choiceModel(table, { ...options, attributes: ["battery"] }), "part_worth", "2 days").estimate,
    10,
  );
});
