import { expect, test } from "vitest";
import { answer, pricesOf } from "../../test/experiments.ts";

const meter = { items: [{ id: "p", type: "van_westendorp", text: "A kettle.", unit: "euros" }] };
const ladder = { items: [{ id: "p", type: "gabor_granger", text: "A kettle.", prices: [10, 19.9, 30] }] };
const PARTS = ["too_cheap", "cheap", "expensive", "too_expensive"];

const prices = (sets, weights = []) =>
  sets.flatMap((set, i) =>
    set.map((score, part) =>
      answer(i, {
        item_id: `p.${PARTS[part]}`,
        score,
        weight: weights[i] ?? 1,
        status: score === null ? "invalid" : "valid",
      }),
    ),
  );
const decisions = (sets) =>
  sets.flatMap((set, i) =>
    [...set].map((letter, step) =>
      answer(i, { item_id: `p.${ladder.items[0].prices[step]}`, response: letter === "y" ? "Yes" : "No" }),
    ),
  );
const figures = ({ estimates }, quantity) =>
  estimates.filter((row) => row.quantity === quantity).map((row) => row.estimate);

const three = [
  [1, 2, 3, 4],
  [3, 5, 8, 12],
  [6, 9, 14, 20],
];

test("Van Westendorp's points are where the curves cross, without inconsistent answers", () => {
  const analysis = pricesOf(prices([...three, [9, 2, 3, 4], [5, 5, 5, 5], [1, null, 3, 4]]), meter);
  // Worked by hand: too cheap and not cheap are both 1/3 from 3 to 5, too cheap and too expensive from 4 to 6, and so on.
  expect(figures(analysis, "price_point")).toEqual([4, 5, 6.5, 10]);
  expect(analysis.items[0].counts).toEqual({ consistent: 3, inconsistent: 2, incomplete: 1 });
  expect(figures(analysis, "inconsistent_share")).toEqual([0.4]);
  expect(analysis.items[0].curves.map(({ points }) => points.find(({ price }) => price === 5).share)).toEqual([
    1 / 3,
    2 / 3,
    1 / 3,
    1 / 3,
  ]);
  expect(analysis.warnings).toEqual([expect.stringContaining("2 of 5")]);
});

test("a weight of 3 is three copies", () => {
  const copies = figures(pricesOf(prices([...three, three[2], three[2]]), meter), "price_point");
  expect(figures(pricesOf(prices(three, [1, 1, 3]), meter), "price_point")).toEqual(copies);
});

test("with no consistent answers the prices are unknown", () => {
  expect(figures(pricesOf(prices([[4, 3, 2, 1]]), meter), "price_point")).toEqual([null, null, null, null]);
  expect(figures(pricesOf([], ladder), "revenue")).toEqual([null, null, null]);
});

test("Gabor–Granger gives demand and revenue, and counts reversals", () => {
  const analysis = pricesOf(decisions(["yyy", "yyn", "ynn", "nyn"]), ladder);
  expect(figures(analysis, "demand")).toEqual([0.75, 0.75, 0.25]);
  expect(figures(analysis, "revenue")).toEqual([7.5, 19.9 * 0.75, 7.5]);
  expect(analysis.items[0].counts).toEqual({ consistent: 3, inconsistent: 1, incomplete: 0 });
});

test("stated probabilities count as part of a buyer", () => {
  const rows = decisions(["yyy"]).map((row) => ({ ...row, probabilities: { Yes: 0.6, No: 0.4 } }));
  expect(figures(pricesOf(rows, ladder), "demand")).toEqual([0.6, 0.6, 0.6]);
});

test.each([
  [{ prices: [5, 5] }, /lowest to highest/],
  [{ question: "Would you buy it?" }, /\{price\}/],
  [{ options: ["Surely", "Never"] }, /count as buying/],
])("refuses %j", (faulty, message) => {
  expect(() => pricesOf([], { items: [{ ...ladder.items[0], ...faulty }] })).toThrow(message);
});
