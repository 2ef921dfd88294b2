import fc from "fast-check";
import { expect, test } from "vitest";
import { buildPanel, panelComposition, panelFromData, panelFromMargins, rakePanel } from "./index.ts";

const drawn = (seed = 1) =>
  panelFromMargins({ sex: { f: 0.8, m: 0.2 }, area: { town: 0.8, country: 0.2 } }, { n: 200, seed });
const targets = { sex: { F: 50, M: 50 }, area: { town: 0.5, country: 0.5 } };
const heaviest = (panel) => Math.max(...panel.personas.map((persona) => persona.weight));

test("one margin gives post-stratification weights", () => {
  const raked = rakePanel(drawn(), { sex: targets.sex });
  for (const { attributes, weight } of raked.personas)
    expect(weight).toBeCloseTo(attributes.sex === "f" ? 0.625 : 2.5, 10);
  expect(panelComposition(raked).effective_size).toBeCloseTo(200 ** 2 / (160 * 0.625 ** 2 + 40 * 2.5 ** 2), 8);
  expect(raked.origin.calibrated_on).toEqual(["sex"]);
  expect(raked.origin.description).toContain("effective size of 128");
});

test("a trim holds together with the targets", () => {
  expect(rakePanel(drawn(), targets).warnings).toEqual([expect.stringContaining("trim: 5")]);
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const raked = rakePanel(drawn(seed), targets, { trim: 4 });
      expect(heaviest(raked)).toBeLessThanOrEqual(4);
      for (const row of panelComposition(raked).rows) expect(row.share).toBeCloseTo(row.target, 6);
    }),
    { numRuns: 30 },
  );
});

test("a column to rake on is stored and not sent", async () => {
  const loaded = ["f", "f", "f", "m", null].map((sex, age) => ({ sex, age }));
  const panel = await buildPanel(
    { data: "x.csv", columns: ["age"], rake: { targets: { sex: targets.sex } } },
    { loaded },
  );
  expect(panel.personas.every((persona) => /^Age: \d$/.test(persona.text))).toBe(true);
  expect(panel.personas.map((persona) => persona.weight.toFixed(3)).sort()).toEqual([
    "0.667",
    "0.667",
    "0.667",
    "1.000",
    "2.000",
  ]);
  expect(panel.origin.calibrated_on).toEqual([]);
});

test.each([
  [{ sx: { f: 1 } }, {}, /Did you mean "sex"/],
  [{ sex: { f: 1 } }, {}, /no share for sex "m" \(40 personas\)/],
  [{ sex: { f: 1, m: 1, x: 1 } }, {}, /No persona has sex "x"/],
  [targets, { trim: 2 }, /cannot meet the targets.*Raise the trim/],
])("refuses %j with %j", (faulty, options, message) => {
  expect(() => rakePanel(drawn(), faulty, options)).toThrow(message);
});

test("refuses targets that contradict each other", () => {
  const panel = panelFromData(
    [
      { a: "x", b: "x" },
      { a: "y", b: "y" },
    ],
    { columns: ["a", "b"] },
  );
  expect(() => rakePanel(panel, { a: { x: 1, y: 1 }, b: { x: 1, y: 3 } })).toThrow(/cannot meet the targets/);
});

test("repeats of a row count once in the effective size", () => {
  const panel = panelFromData([{ sex: "f" }, { sex: "m" }], { columns: ["sex"], n: 100 });
  expect(rakePanel(panel, { sex: targets.sex }).origin.description).toContain("effective size of 2.");
});

test("a target in another letter case is the same attribute", async () => {
  const loaded = ["f", "f", "f", "m"].map((Sex) => ({ Sex }));
  const rake = { targets: { SEX: targets.sex } };
  const { rows } = panelComposition(await buildPanel({ data: "x.csv", columns: ["Sex"], rake }, { loaded }));
  expect(rows.map(({ attribute, target }) => `${attribute} ${target}`)).toEqual(["Sex 0.5", "Sex 0.5"]);
  const adults = await buildPanel({ personas: "us-adults", n: 20, columns: ["Gender"] });
  expect(Object.keys(adults.levels)).toEqual(["Gender"]);
});
