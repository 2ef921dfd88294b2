import fc from "fast-check";
import { expect, test } from "vitest";
import { panelComposition, panelFromMargins } from "./index.ts";

const margins = { cohort: { young: 0.3, middle: 0.45, older: 0.25 }, party: { left: 45, right: 45, none: 10 } };
const column = (panel, name) => panel.personas.map((persona) => persona.attributes[name]);

test("quotas are exact, rescaled and recorded", () => {
  const panel = panelFromMargins(margins, { n: 60, seed: 110, template: "A {cohort} voter who leans {party}." });
  expect(panelComposition(panel).rows.map((row) => row.count)).toEqual([18, 27, 15, 27, 27, 6]);
  expect(panel.origin).toMatchObject({ kind: "margins", calibrated_on: ["cohort", "party"] });
  expect(panel.origin.margins.party).toEqual({ left: 0.45, right: 0.45, none: 0.1 });
  expect(panel.personas[0].text).toMatch(/^A \w+ voter who leans \w+\.$/);
  expect(panel.warnings).toEqual([]);
});

test("every count is within one of its quota", () => {
  const anyShares = fc.array(fc.nat(50), { minLength: 1, maxLength: 8 }).filter((shares) => shares.some(Boolean));
  fc.assert(
    fc.property(anyShares, fc.integer({ min: 1, max: 200 }), fc.nat(), (shares, n, seed) => {
      const { rows } = panelComposition(panelFromMargins({ a: { ...shares } }, { n, seed }));
      expect(rows.reduce((sum, row) => sum + row.count, 0)).toBe(n);
      for (const row of rows) expect(Math.abs(row.count - n * row.target)).toBeLessThan(1);
    }),
  );
});

test("attributes are independent, and any first part is a random subsample", () => {
  const { personas } = panelFromMargins(margins, { n: 20_000, seed: 1 });
  const both = personas
    .slice(0, 10_000)
    .filter(({ attributes }) => attributes.cohort === "young" && attributes.party === "left");
  expect(Math.abs(both.length / 10_000 - 0.3 * 0.45)).toBeLessThan(0.01);
});

test("a larger n keeps every random persona, and most of those drawn to quota", () => {
  const party = (n, quotas) => column(panelFromMargins(margins, { n, seed: 3, quotas }), "party");
  expect(party(600, false).slice(0, 400)).toEqual(party(400, false));
  const larger = party(600, true);
  expect(party(400, true).filter((level, position) => level === larger[position]).length).toBeGreaterThan(360);
});

test("another attribute changes none of the earlier ones", () => {
  const wider = panelFromMargins({ area: { town: 1, country: 1 }, ...margins }, { n: 50 });
  expect(column(wider, "party")).toEqual(column(panelFromMargins(margins, { n: 50 }), "party"));
});

test("a template fills once, and a list stands in for none", () => {
  const one = (template) => panelFromMargins({ a: { "{b}": 1 }, b: { x: 1 } }, { n: 1, template }).personas[0].text;
  expect(one("{a} {b}")).toBe("{b} x");
  expect(one()).toBe("A: {b}\nB: x");
  expect(panelFromMargins({ constructor: { toString: 1 } }, { n: 1 }).personas[0].text).toBe("Constructor: toString");
});

test("a level that rounds away, and shares that miss 1, are pointed out", () => {
  expect(panelFromMargins({ party: { left: 0.4, right: 0.39, none: 0.01 } }, { n: 10 }).warnings).toEqual([
    expect.stringContaining("total 0.8"),
    expect.stringContaining("No persona has party none"),
  ]);
});

test.each([
  [margins, { n: 2.5 }, /whole number/],
  [margins, { n: 0 }, /at least 1/],
  [margins, { n: 5, template: "{partie}" }, /Did you mean "party"/],
  [{ party: { left: "half" } }, { n: 5 }, /party\.left: Expected a number/],
  [{ party: { left: -1, right: 2 } }, { n: 5 }, /party\.left: .*negative/],
  [{ party: { left: 0 } }, { n: 5 }, /above 0/],
  [{ party: { Left: 1, left: 1 } }, { n: 5 }, /repeats/],
  [{ persona_id: { a: 1 } }, { n: 5 }, /cannot name an attribute/],
  [{}, { n: 5 }, /at least one attribute/],
])("refuses %j with %j", (given, options, message) => {
  expect(() => panelFromMargins(given, options)).toThrow(message);
});

test.each([
  ["51.5%", "48.5 %"],
  ["51,5", "48,5"],
  ["0,515", "48,5%"],
])("shares typed as %s and %s are read", (f, m) => {
  const { origin, warnings } = panelFromMargins({ sex: { f, m } }, { n: 10 });
  expect([origin.margins.sex, warnings]).toEqual([{ f: 0.515, m: 0.485 }, []]);
});

test("a comma that may mark thousands is refused", () => {
  expect(() => panelFromMargins({ sex: { f: "1,200", m: 900 } }, { n: 10 })).toThrow('"1,200"');
});

test.each([
  [50, 49, 0],
  [45, 35, 1],
  [60, 60, 0],
  [3, 1, 0],
  [0.51, 49, 1],
])("shares of %f and %f for 120 personas give %i warnings of their total", (f, m, expected) => {
  expect(panelFromMargins({ sex: { f, m } }, { n: 120 }).warnings).toHaveLength(expected);
});
