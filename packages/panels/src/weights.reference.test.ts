import { rowsOf, textColumn, weightColumn } from "@sondage/core";
import { effectiveSize, rowsByLevel, sampleDesign, shareEstimate, weightedMean } from "@sondage/stats";
import { readTable } from "@sondage/tables";
import { expect, test } from "vitest";
import { describeReference, referenceJson, referencePath } from "../../../test/reference.ts";
import { panelComposition, panelFromData, rakePanel, usAdults } from "./index.ts";

// Expected values are from R's survey 4.1-1: svymean, rake and calibrate.
const load = (name) => readTable(referencePath(`${name}.csv`));

function shareOf(table, design, { variable, level }, rows) {
  const { codes, levels } = textColumn(table, variable);
  const chose = Array.from(codes, (code) => (code < 0 ? Number.NaN : Number(levels[code] === level)));
  return shareEstimate(weightedMean(design, chose, rows));
}

describeReference("weighted shares", () => {
  test.each(["panels/ces2011", "personas/cfpb2016_adults", "personas/cps2024_adults"])("of %s", async (name) => {
    const [table, expected] = [await load(name), referenceJson(`${name}.expected.json`)];
    const weights = weightColumn(table, "weight").values;
    const design = sampleDesign(table.length, { weights });
    expect(effectiveSize(weights)).toBeCloseTo(expected.kish.effective_n, 8);
    for (const row of expected.shares) {
      expect(shareOf(table, design, row)).toMatchObject({
        estimate: expect.closeTo(row.share, 10),
        std_error: expect.closeTo(row.se, 10),
      });
    }
  });

  test("within subgroups", async () => {
    const table = await load("panels/ces2011");
    const design = sampleDesign(table.length, { weights: weightColumn(table, "weight").values });
    const { codes, levels } = textColumn(table, "gender");
    for (const row of referenceJson("panels/ces2011.expected.json").shares_by_gender) {
      const share = shareOf(table, design, row, rowsByLevel(codes, 2)[levels.indexOf(row.gender)]);
      expect(share).toMatchObject({ estimate: expect.closeTo(row.share, 10), std_error: expect.closeTo(row.se, 10) });
    }
  });
});

describeReference("raking", () => {
  test.each([
    ["raked_from_weight", "weight"],
    ["raked_from_equal", undefined],
  ])("%s", async (name, weights) => {
    const { raking } = referenceJson("panels/ces2011.expected.json");
    const columns = [...Object.keys(raking.targets), "religion_importance", "ban_abortion"];
    const panel = rakePanel(
      panelFromData(await load("panels/ces2011"), { columns, weights, id: "id" }),
      raking.targets,
    );
    const { personas } = panel;
    const expected = new Map(
      [...rowsOf(await load("panels/ces2011.raked_weights"))].map((row) => [row.id, Number(row[name])]),
    );
    for (const persona of personas) expect(persona.weight).toBeCloseTo(expected.get(persona.source_id), 8);
    expect(panelComposition(panel).effective_size).toBeCloseTo(raking[name].kish.effective_n, 6);

    const fixed = { weights: personas.map((persona) => persona.weight) };
    const calibrated = {
      ...fixed,
      startWeights: personas.map((persona) => persona.start_weight),
      calibration: panel.origin.calibrated_on.map((on) =>
        personas.map(({ attributes }) => panel.levels[on].indexOf(attributes[on])),
      ),
    };
    for (const row of raking[name].shares) {
      const chose = personas.map(({ attributes }) => Number(attributes[row.variable] === row.level));
      const share = (options) => shareEstimate(weightedMean(sampleDesign(personas.length, options), chose));
      expect(share(fixed).estimate).toBeCloseTo(row.share, 9);
      expect(share(fixed).std_error).toBeCloseTo(row.se_fixed_weights, 9);
      // The reference is iterative, and good to 1e-6.
      expect(share(calibrated).std_error).toBeCloseTo(row.se_calibrated, 6);
    }
  });
});

describeReference("large panels", () => {
  const { shares } = referenceJson("personas/cfpb2016_adults.expected.json");
  const expectMargins = (panel, within) => {
    for (const { attribute, level, share, target } of panelComposition(panel).rows) {
      const expected = shares.find((row) => row.variable === attribute && row.level === level).share;
      expect(Math.abs(share - expected), `${attribute} ${level}`).toBeLessThan(within);
      expect(Math.abs(target - expected)).toBeLessThan(0.001);
    }
  };

  test("a draw reproduces the file's weighted margins", async () => {
    const columns = ["age_group", "race_ethnicity", "household_income", "savings"];
    expectMargins(
      panelFromData(await load("personas/cfpb2016_adults"), { n: 50_000, columns, weights: "weight" }),
      0.007,
    );
  });

  test("us-adults reproduces the margins, and how each pair of fields goes together", async () => {
    const panel = usAdults({ n: 40_000 });
    expectMargins(panel, 0.015);
    const source = [...rowsOf(await load("personas/cfpb2016_adults"))];
    const generated = panel.personas.map((persona) => persona.attributes);
    const { fields } = panel.frame;
    const distances = fields.flatMap((a, index) =>
      fields.slice(0, index).map((b) => {
        const [p, q] = [jointShares(source, a, b), jointShares(generated, a, b)];
        const cells = [...new Set([...p.keys(), ...q.keys()])];
        return cells.reduce((sum, cell) => sum + Math.abs((p.get(cell) ?? 0) - (q.get(cell) ?? 0)), 0) / 2;
      }),
    );
    expect(distances.reduce((a, b) => a + b) / distances.length).toBeLessThan(0.04);
    expect(Math.max(...distances)).toBeLessThan(0.1);
  });
});

function jointShares(rows, a, b) {
  const complete = rows.filter((row) => row[a] !== null && row[b] !== null);
  const total = complete.reduce((sum, row) => sum + Number(row.weight ?? 1), 0);
  const cells = new Map();
  for (const row of complete) {
    const cell = `${row[a]}|${row[b]}`;
    cells.set(cell, (cells.get(cell) ?? 0) + Number(row.weight ?? 1) / total);
  }
  return cells;
}
