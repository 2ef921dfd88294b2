import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { describeReference, referenceJson, referencePath } from "../../../test/reference.ts";
import { cohenKappa, fleissKappa, intraclassCorrelations, krippendorffAlpha } from "./index.ts";

// Expected values: R's psych 2.2.9 and irr 0.84.1.
function load(name, columns = /./) {
  const lines = readFileSync(referencePath(`reliability/${name}.csv`), "utf8")
    .trim()
    .split(/\r?\n/);
  const [header, ...rows] = lines.map((line) => line.split(",").slice(1));
  const read = (cell) => (cell === "" ? null : /^\d/.test(cell) ? Number(cell) : cell);
  const grid = rows.map((row) => row.filter((_, i) => columns.test(header[i])).map(read));
  return { grid, expected: referenceJson(`reliability/${name}.expected.json`) };
}

const close = (actual, expected) => expect(actual).toBeCloseTo(expected, 10);

function expectIccs(grid, expected) {
  const forms = intraclassCorrelations(
    grid.flatMap((row, unit) => row.map((value, rater) => ({ unit, rater, value }))),
  );
  expect(forms.map((each) => each.form)).toEqual(expected.forms.map((each) => each.form));
  for (const [i, want] of expected.forms.entries()) {
    close(forms[i].estimate, want.icc);
    close(forms[i].ci_low, want.ci_low);
    close(forms[i].ci_high, want.ci_high);
    close(forms[i].f, want.F);
    close(forms[i].p_value, want.p);
    expect([forms[i].df1, forms[i].df2]).toEqual([want.df1, want.df2]);
  }
}

function expectAlphas(grid, expected) {
  for (const [level, alpha] of Object.entries(expected)) close(krippendorffAlpha(grid, level).estimate, alpha);
}

function expectKappas(grid, fleiss, cohen) {
  close(fleissKappa(grid).estimate, fleiss.kappa);
  close(fleissKappa(grid).chance_agreement, fleiss.chance_agreement);
  const pair = cohenKappa(grid.map((row) => row.slice(0, 2)));
  close(pair.estimate, cohen.kappa);
  close(pair.std_error, cohen.se_kappa);
  close(pair.observed_agreement, cohen.percent_agreement);
}

describeReference("agreement coefficients", () => {
  it("match Shrout and Fleiss's table", () => {
    const { grid, expected } = load("shrout_fleiss_1979");
    expectIccs(grid, expected.icc);
    expectAlphas(grid, expected.krippendorff_alpha);
  });

  it("match Krippendorff's table with gaps", () => {
    const { grid, expected } = load("krippendorff_example");
    expectAlphas(grid, expected.krippendorff_alpha);
  });

  it("match Fleiss's diagnoses", () => {
    const { grid, expected } = load("fleiss_1971_diagnoses");
    expectAlphas(grid, expected.krippendorff_alpha);
    expectKappas(grid, expected.fleiss, expected.cohen_rater1_rater2);
  });

  it.each(["relevance", "coherence", "engagement"])("match HANNA's ratings of %s", (dimension) => {
    const { grid, expected } = load("hanna_story_ratings", new RegExp(`${dimension}_human`));
    const { icc, krippendorff_alpha, fleiss, cohen_human1_human2: cohen } = expected[dimension];
    expectIccs(grid, icc);
    expectAlphas(grid, krippendorff_alpha);
    expectKappas(grid, fleiss, cohen);
    const pairs = grid.map((row) => row.slice(0, 2));
    close(cohenKappa(pairs, "linear").estimate, cohen.kappa_linear);
    close(cohenKappa(pairs, "quadratic").estimate, cohen.kappa_quadratic);
  });
});
