import { expect, test } from "vitest";
import { parsePrices } from "./prices.ts";

test.each([
  ["$900 | $1,200 | $1,000,000.50", [900, 1200, 1000000.5], "$"],
  ["9,99 € | 1.299,00 € | 1 500 € | 2.000 €", [9.99, 1299, 1500, 2000], "€"],
  ["1,25 € | 1,375 € | 1,5 €", [1.25, 1.375, 1.5], "€"],
  ["900.000 kr | 1.200.000 kr", [900000, 1200000], "kr"],
  ["₹90,000 | ₹1,20,000", [90000, 120000], "₹"],
  ["Free | $.99 a month | $5 a month", [0, 0.99, 5], "$ a month"],
  ["4.5E+00 | 1.125E+00", [4.5, 1.125], ""],
  ["-$5 | $0 | +$5", [-5, 0, 5], "$"],
  ["9.990 | 14.990", [9.99, 14.99], ""],
  ["$3.499 | $3.999", [3.499, 3.999], "$"],
])("reads the prices %s", (labels, amounts, unit) => {
  expect(parsePrices(labels.split(" | "))).toMatchObject({ amounts, unit });
});

test.each([
  ["50 cents | $1", false],
  ["$900 | $1.2k", false],
  ["10-20 | 30", false],
  ["950 | #DIV/0!", false],
  ["low | high", false],
  ["1.2.3 | 4", false],
  ["900 kr | 1.250 kr", false],
  ["1.000 kr | 1.500 kr", false],
  ["1.299 € | 1.499 €", false],
  ["$950 | $1,250", true],
])("refuses the prices %s", (labels, decimalComma) => {
  expect(() => parsePrices(labels.split(" | "), decimalComma)).toThrow(/Write/);
});

test("a market's price is read as the levels are", () => {
  const { read } = parsePrices(["950,00 € a year", "1.450,00 € a year"]);
  expect(["1.200 €", "1200", "1.200,00 € a year"].map(read)).toEqual([1200, 1200, 1200]);
  expect(() => read("100 € a month")).toThrow(/different units/);
});
