// Hainmueller, Hopkins and Yamamoto (2014), by way of cregg. Expected values: sandwich 3.0-2 and estimatr 1.0.0.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeReference, referenceJson, referencePath } from "../../../test/reference.ts";
import { amce, analyzeConjoint, choiceModel, marginalMeans } from "./index.ts";

function expectClose(found, expected) {
  for (const [key, value] of Object.entries(expected)) expect(found[key], key).toBeCloseTo(value, 9);
}

const rowFor = ({ estimates }, quantity, { attribute, level, group }) =>
  estimates.find(
    (row) =>
      row.quantity === quantity && row.term === attribute && row.level === level && row.by?.ethnocentrism === group,
  );

const waldOf = ({ chisq, F, df1, df2, p_F }) => ({ chi_square: chisq, f: F, df1, df2, p_value: p_F });

describeReference("the immigration conjoint", () => {
  const columns = { outcome: "chosen", respondent: "respondent" };
  const [names, ...lines] = readFileSync(referencePath("conjoint/immigration.csv"), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const rows = lines.map((cells) => Object.fromEntries(cells.map((cell, index) => [names[index], cell])));
  const expected = referenceJson("conjoint/immigration.expected.json");
  const design = referenceJson("conjoint/immigration.design.json");
  const additive = { ...columns, design: { attributes: design.attributes } };

  test.each([
    ["amce", 1396, "cr0"],
    ["amce", 1396, "cr1"],
    ["amce", 1396, "cr2"],
    ["amce_first_30_respondents", 30, "cr1"],
    ["amce_first_30_respondents", 30, "cr2"],
  ])("%s, %i respondents, %s", (key, n, se) => {
    const result = amce(rows.slice(0, n * 10), { ...additive, se });
    for (const each of expected[key].coefficients.slice(1)) {
      const found = rowFor(result, "amce", each);
      expect(found).toMatchObject({ reference: each.baseline, n });
      expectClose(found, { estimate: each.estimate, std_error: each[`se_${se}`] });
      if (se !== "cr0")
        expectClose(found, { p_value: each[`p_${se}`], ci_low: each[`ci_low_${se}`], ci_high: each[`ci_high_${se}`] });
      if (se === "cr2") expectClose(found, { df: each.df_cr2 });
    }
  });

  test.each(["cr0", "cr1", "cr2"])("AMCEs under the forbidden combinations, %s", (se) => {
    const result = amce(rows, { ...columns, design, se });
    expect(result.warnings).toEqual([]);
    for (const each of expected.amce_constrained.effects) {
      expectClose(rowFor(result, "amce", each), { estimate: each.estimate, std_error: each[`se_${se}`] });
    }
  });

  test("joint tests of attributes, and a warning for each restriction that was not declared", () => {
    const { tests, warnings } = amce(rows, additive);
    for (const [index, each] of expected.attribute_wald_cr1.entries()) expectClose(tests[index], waldOf(each));
    expect(warnings).toEqual([
      expect.stringMatching(/^education .* job /),
      expect.stringMatching(/^origin .* reason /),
    ]);
  });

  test.each(["cr0", "cr1"])("marginal means, %s", (se) => {
    const result = marginalMeans(rows, { ...columns, design, se });
    for (const each of expected.marginal_means) {
      expectClose(rowFor(result, "marginal_mean", each), { estimate: each.estimate, std_error: each[`se_${se}`] });
    }
  });

  function expectOmnibus({ tests }, omnibus) {
    const named = (name) => tests.find((each) => each.test === name);
    expectClose(named("subgroup_effects"), waldOf(omnibus.wald_cr1_interactions_only));
    expectClose(named("subgroup_effects_and_means"), waldOf(omnibus.wald_cr1_group_and_interactions));
    const { F, df1, df2, p } = omnibus.nested_f_unclustered;
    expectClose(named("subgroup_nested_f"), { f: F, df1, df2, p_value: p });
  }

  test("subgroups and level frequencies", () => {
    const result = analyzeConjoint(rows, { ...columns, design, by: "ethnocentrism" });
    for (const each of expected.subgroups.marginal_means) {
      expectClose(rowFor(result, "marginal_mean", each), { estimate: each.estimate, std_error: each.se_cr1 });
    }
    expectOmnibus(result, expected.subgroups.omnibus);
    expect(result.frequencies.map(({ count }) => count)).toEqual(expected.marginal_means.map(({ n }) => n));
  });

  test("task order", () => {
    const { attributes, by } = expected.task_order_test;
    expectOmnibus(analyzeConjoint(rows, { ...columns, attributes, by }), expected.task_order_test);
  });

  test("the logit", () => {
    // survival::clogit(chosen ~ gender + … + prior_entry + strata(respondent, task), cluster = respondent,
    // method = "breslow"), with the robust variance times G/(G − 1).
    const result = choiceModel(rows, { ...columns, design, task: "task" });
    expect(result.logit).toEqual({ tasks: 6980, log_likelihood: expect.closeTo(-3874.895540603, 7) });
    for (const [attribute, level, estimate, std_error] of [
      ["gender", "Male", -0.126915525692, 0.0388485958683],
      ["education", "Graduate Degree", 0.888872892263, 0.0811841540293],
      ["job", "Doctor", 0.738380035632, 0.127069446762],
      ["language", "Used Interpreter", -0.842757748654, 0.0604484696381],
      ["origin", "Iraq", -0.630294883614, 0.0920265471405],
      ["reason", "Escape Persecution", 0.234070888326, 0.0768942372751],
      ["experience", "5+ Years", 0.588820785067, 0.0581851121741],
      ["plans", "No Plans to Look for Work", -0.858095533653, 0.0608761483835],
      ["prior_entry", "Once w/o Authorization", -0.591834696333, 0.0663067719743],
    ])
      expectClose(rowFor(result, "part_worth", { attribute, level }), { estimate, std_error });
  });
});
