import { randomFor, range } from "@sondage/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { find } from "../../test/respond.ts";
import { maxDiffItems, maxDiffOptions, maxDiffRows, maxDiffScores } from "../index.ts";
import { balancedSets } from "./blocks.ts";

const timesTogether = (sets, items) =>
  range(items).flatMap((a) => range(a).map((b) => sets.filter((set) => set.includes(a) && set.includes(b)).length));

// Items, set size, sets, and λ = sets · size · (size − 1) / (items · (items − 1)).
test.each([
  [7, 3, 7, 1],
  [6, 3, 10, 2],
  [9, 3, 12, 1],
  [13, 4, 13, 1],
  [11, 5, 11, 2],
])("finds the balanced design of %i items in sets of %i", (items, size, count, lambda) => {
  expect(new Set(timesTogether(balancedSets(items, size, count, randomFor([1])), items))).toEqual(new Set([lambda]));
});

test("any design shows items equally often, and never twice in a set", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 5, max: 30 }),
      fc.integer({ min: 3, max: 5 }),
      fc.integer({ min: 1, max: 20 }),
      (items, size, count) => {
        const sets = balancedSets(items, size, count, randomFor([items]));
        const shown = range(items).map((item) => sets.filter((set) => set.includes(item)).length);
        expect(Math.max(...shown) - Math.min(...shown)).toBeLessThanOrEqual(1);
        expect(sets.every((set) => new Set(set).size === size)).toBe(true);
      },
    ),
    { numRuns: 20 },
  );
});

test("scores, utilities and shares, worked by hand", () => {
  const picks = ["ac", "ac", "ab", "bc", "ca"];
  const rows = picks.flatMap(([best, worst], id) =>
    [..."abc"].map((item) => ({ id, item, best: item === best, worst: item === worst })),
  );
  const result = maxDiffScores(rows, { respondent: "id", item: "item", best: "best", worst: "worst" });
  // a scores 1, 1, 1, 0, −1: mean 0.4, standard error 0.4, p = 0.7. For b, p = 0.5, and for c, 0.3.
  expect(find(result, "maxdiff_score", "a")).toMatchObject({
    estimate: expect.closeTo(0.4, 12),
    std_error: expect.closeTo(0.4, 12),
    n: 5,
  });
  expect(find(result, "maxdiff_utility", "a")).toMatchObject({
    estimate: expect.closeTo(Math.log(7 / 3), 12),
    std_error: expect.closeTo(0.2 / 0.21, 12),
  });
  expect(find(result, "maxdiff_share", "a").estimate).toBeCloseTo(7 / 3 / (7 / 3 + 1 + 3 / 7), 12);
});

test("a fixed order of preference is recovered, and its certain ends get no interval", () => {
  const { items, tailor } = maxDiffItems({ items: [..."dbfaceg"] }, { seed: 1 });
  const answers = range(21).flatMap((person) =>
    items.map(({ id }) => {
      const { options, assignment } = tailor(id.replace("worst", "best"), { id: `p${person}` }, person);
      const status = person === 0 && id === "task_1_worst" ? "invalid" : "valid";
      return {
        persona_id: `p${person}`,
        item_id: id,
        status,
        assignment,
        response: options.toSorted().at(id.endsWith("best") ? 0 : -1),
      };
    }),
  );
  const result = maxDiffScores([...maxDiffRows(answers)], maxDiffOptions);
  expect(
    result.estimates
      .slice(0, 7)
      .map((row) => row.level)
      .join(""),
  ).toBe("abcdefg");
  expect(find(result, "maxdiff_utility", "a")).toMatchObject({ estimate: expect.any(Number), ci_low: null });
  expect(result.warnings).toEqual([expect.stringMatching(/^Left out 4 of 504/), expect.stringMatching(/^"a", "g"/)]);
});
