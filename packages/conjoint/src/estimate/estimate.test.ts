import { randomFor, range } from "@sondage/core";
import fc from "fast-check";
import { sampleStandardDeviation } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { find, phones, phoneUtility, respond } from "../../test/respond.ts";
import { amce, analyzeConjoint, choiceOptions, compareEstimates, marginalMeans } from "../index.ts";

const columns = { outcome: "chosen", respondent: "respondent", attributes: ["brand", "battery", "price"] };
const rows = respond(phones, 40, phoneUtility);
const numbers = ({ estimates }) => estimates.flatMap((row) => [row.estimate, row.std_error ?? 0]);
const close = (values) => values.map((value) => expect.closeTo(value, 10));

test("someone who chooses by one attribute alone has an AMCE of a half", () => {
  const spec = { attributes: { a: ["x", "y"], b: ["u", "v"] } };
  const result = amce(
    respond(spec, 600, ({ a }) => (a === "y" ? 99 : 0)),
    choiceOptions(spec),
  );
  expect(Math.abs(find(result, "amce", "y").estimate - 0.5)).toBeLessThan(0.03);
  expect(find(result, "amce", "x")).toMatchObject({ estimate: 0, std_error: null, method: "reference" });
});

test("row order, letter case and the spelling of a choice change nothing", () => {
  const expected = close(numbers(amce(rows, columns)));
  fc.assert(
    fc.property(
      fc.shuffledSubarray(rows, { minLength: rows.length }),
      fc.constantFrom(["No", "Yes"], [false, true], ["0.0", "1.0"]),
      (order, words) => {
        const typed = order.map((row, index) => ({
          ...row,
          chosen: words[row.chosen],
          brand: index % 3 ? row.brand : ` ${row.brand.toUpperCase()}`,
        }));
        expect(numbers(amce(typed, columns))).toEqual(expected);
      },
    ),
    { numRuns: 10 },
  );
});

test("a weight of 2 counts as a repeated row", () => {
  const heavy = rows.filter((row) => row.task === 1);
  const weighted = rows.map((row) => ({ ...row, weight: row.task === 1 ? 2 : 1 }));
  for (const estimator of [amce, marginalMeans]) {
    const repeated = estimator([...rows, ...heavy], { ...columns, se: "cr0" });
    expect(numbers(estimator(weighted, { ...columns, se: "cr0", weights: "weight" }))).toEqual(
      close(numbers(repeated)),
    );
  }
});

test("under a restriction, effects are averaged over shared partners by their chances", () => {
  const design = {
    attributes: { a: ["x", "y"], b: ["u", "v", "w"] },
    probabilities: { b: { u: 3, v: 1, w: 4 } },
    forbidden_combinations: [{ a: "y", b: "w" }],
  };
  const means = { xu: 1, xv: 2, xw: 50, yu: 3, yv: 8 };
  const table = range(4).flatMap((id) =>
    Object.entries(means).map(([[a, b], mean]) => ({ id, a, b, score: mean + id - 1.5 })),
  );
  const options = { outcome: "score", respondent: "id", design, attributes: ["a"] };
  expect(amce(table, options).estimates.map((row) => row.estimate)).toEqual(close([0, 0.75 * 2 + 0.25 * 6]));
  const gap = amce(
    table.filter(({ a, b }) => a + b !== "yv"),
    options,
  );
  expect([gap.estimates[1].estimate, gap.warnings]).toEqual([
    null,
    [expect.stringContaining('no row shows a "y" with b "v"')],
  ]);
  expect(() => amce([...table, { id: 0, a: "y", b: "w", score: 1 }], options)).toThrow(/Row 21: the design forbids/);
});

describe("faults in the data", () => {
  test("a confounded attribute is refused, and the others stand", () => {
    const result = amce(
      rows.map((row) => ({ ...row, size: row.battery.length })),
      { ...columns, attributes: [...columns.attributes, "size"] },
    );
    expect(find(result, "amce", "2 days").estimate).toBeNull();
    expect(find(result, "amce", "Birch").estimate).toBeCloseTo(find(amce(rows, columns), "amce", "Birch").estimate, 12);
    expect(result.warnings.join()).toMatch(/cannot be told apart/);
  });

  test("an attribute with one level has no test and no importance", () => {
    const table = rows.map((row) => ({ ...row, colour: "red" }));
    const result = analyzeConjoint(table, { ...columns, task: "task", attributes: ["brand", "colour"] });
    expect(result.warnings).toContain('Every profile has colour "red", so its effect is unknown.');
    expect(result.tests.map(({ term }) => term)).not.toContain("colour");
    expect(find(result, "importance", "colour")).toBeUndefined();
  });

  test("a reference that was never shown is replaced", () => {
    const result = amce(
      rows.filter((row) => row.brand !== "Aster"),
      { ...columns, design: phones },
    );
    expect(result.warnings[0]).toMatch(/"Aster", was never shown, so "Birch" replaces it/);
  });

  test("NA among amounts is missing, and a stray level is never the reference", () => {
    const result = amce(
      rows.with(0, { ...rows[0], price: "NA" }).with(1, { ...rows[1], brand: "<b>Aster</b>" }),
      columns,
    );
    expect(result.estimates.filter((row) => row.term === "price")).toHaveLength(3);
    expect(find(result, "amce", "Birch")).toMatchObject({ reference: "Aster", std_error: expect.any(Number) });
  });

  test("amounts with separators are in order of size", () => {
    const dearer = { $200: "$950", $300: "$1,200", $450: "$10,000.50" };
    const { estimates } = amce(
      rows.map((row) => ({ ...row, price: dearer[row.price] })),
      { ...columns, attributes: ["price"] },
    );
    expect(estimates.map((row) => row.level)).toEqual(Object.values(dearer));
  });

  test("a respondent with no usable task is no cluster", () => {
    const result = analyzeConjoint(
      rows.map((row) => (row.persona_id === "p0" ? { ...row, chosen: null } : row)),
      choiceOptions(phones),
    );
    expect(result).toMatchObject({ n_respondents: 40, n_clusters: 39, n_profiles: 390 });
  });

  test.each([
    [rows.slice(0, 10), {}, /only one respondent/],
    [[{ ...rows[0], chosen: "maybe" }], {}, /Row 1: "maybe"/],
    [rows, { reference: { brand: "Cedra" } }, /Did you mean "Cedar"/],
    [rows, { attributes: ["brand", "chosen"] }, /named twice/],
    [rows.map((row) => ({ ...row, chosen: row.chosen || null })), {}, /nothing but 1/],
    [rows.map((row) => ({ ...row, chosen: 1 + (row.task % 2) })), { task: "task" }, /same for all the profiles/],
    [rows, { task: "status" }, /second chosen profile/],
    [rows.with(3, { ...rows[3], brand: "Elm" }), { design: phones }, /Row 4: "Elm" is not a level of brand/],
  ])("refusal %#", (table, options, message) => {
    expect(() => analyzeConjoint(table, { ...columns, ...options })).toThrow(message);
  });
});

test("subgroups that differ are found, and the test does not depend on the reference", () => {
  const table = respond(phones, 120, ({ brand }, { person }) => (brand === "Birch" ? 2 * (person % 2) : 0)).map(
    (row) => ({ ...row, fan: row.persona_id.slice(1) % 2 ? "yes" : "no" }),
  );
  const result = analyzeConjoint(table, { ...columns, by: "fan" });
  const gap =
    find(result, "marginal_mean", "Birch", "fan=yes").estimate -
    find(result, "marginal_mean", "Birch", "fan=no").estimate;
  expect(find(result, "marginal_mean_difference", "Birch", "fan=yes")).toMatchObject({
    estimate: expect.closeTo(gap, 12),
    reference: "no",
  });
  const omnibus = ({ tests }) => tests.find((each) => each.test === "subgroup_effects");
  expect(omnibus(result).p_value).toBeLessThan(1e-5);
  expect(
    omnibus(analyzeConjoint(table, { ...columns, by: "fan", reference: { brand: "Cedar" } })).chi_square,
  ).toBeCloseTo(omnibus(result).chi_square, 8);
});

test("a group that lacks the reference level takes no comparison out of the omnibus test", () => {
  const table = respond(phones, 90, phoneUtility)
    .map((row) => ({ ...row, group: row.persona_id.slice(1) % 3 }))
    .filter(({ group, brand }) => group > 0 || brand !== "Aster");
  const [lacking, shared] = ["Aster", "Cedar"].map((brand) =>
    analyzeConjoint(table, { ...columns, by: "group", reference: { brand } }).tests.slice(-3),
  );
  // Five effects in two further groups, less the empty cell; the other two tests add the groups' means.
  expect(lacking.map(({ df1 }) => df1)).toEqual([9, 11, 11]);
  expect(lacking.slice(0, 2).map((each) => each.chi_square)).toEqual(
    shared.slice(0, 2).map((each) => expect.closeTo(each.chi_square, 8)),
  );
});

test.each([
  [[], phoneUtility],
  [["profile_position"], (_, { place }) => place],
  [["carry_over"], ({ battery }, { task }) => (battery === "2 days" && task > 2 ? 2 : 0)],
  [["attribute_order"], ({ battery }, { order }) => (battery === "2 days" && order[2] !== "battery" ? 2 : 0)],
])("diagnostics flag %j", (flagged, utility) => {
  const { tests } = analyzeConjoint(respond(phones, 150, utility), choiceOptions(phones));
  expect(tests.filter((each) => each.test !== "attribute" && each.p_value < 0.01).map((each) => each.test)).toEqual(
    flagged,
  );
});

describe("the reliability correction", () => {
  const spec = {
    attributes: { a: ["x", "y"], b: range(40).map(String) },
    tasks: 2,
    repeat_task: true,
    correct_reliability: true,
  };
  const options = { ...choiceOptions(spec), se: "cr1" };
  // Each choice is the wrong one with chance `slip`. Without slips the AMCE of y is 0.5.
  const careless = (slip, seed, n) => {
    const utility = ({ a, b }, { person, task }) =>
      (randomFor([seed, person, task])() < slip ? -1 : 1) * (a === "y" ? 99 + Number(b) : Number(b));
    return respond(spec, n, utility, { seed, noise: 0 });
  };
  const brief = { ...options, profile: undefined, attributeOrder: undefined };

  test("undoes swapping error, and is off unless asked for", () => {
    const table = careless(0.15, 1, 3000);
    const result = analyzeConjoint(table, brief);
    const irr = find(result, "irr", "repeated_task").estimate;
    expect(irr).toBeCloseTo(0.85 ** 2 + 0.15 ** 2, 1);
    expect(find(result, "corrected_amce", "y").estimate).toBeCloseTo(
      find(result, "amce", "y").estimate / Math.sqrt(2 * irr - 1),
      12,
    );
    expect(find(result, "corrected_amce", "y").estimate).toBeCloseTo(0.5, 1);
    expect(result.n_profiles).toBe(12_000);
    expect(
      find(analyzeConjoint(table, { ...brief, correctReliability: undefined }), "corrected_amce", "y"),
    ).toBeUndefined();
  });

  test("has the error that a bootstrap of respondents gives", () => {
    const table = careless(0.1, 2, 400);
    const people = range(400).map((person) => table.slice(6 * person, 6 * person + 6));
    const usable = people.filter(([one, two]) => one.a !== two.a || one.b !== two.b);
    const random = randomFor(["bootstrap"]);
    const draws = range(1500).map(() => {
      const drawn = usable.map(() => usable[Math.floor(random() * usable.length)]);
      const irr = drawn.filter((own) => own[0].chosen === own[5].chosen).length / drawn.length;
      const shown = drawn.flatMap((own) => own.slice(0, 4)).filter((row) => row.a === "y");
      return (shown.filter((row) => row.chosen).length / shown.length - 0.5) / Math.sqrt(2 * irr - 1);
    });
    const { std_error } = find(analyzeConjoint(usable.flat(), brief), "corrected_marginal_mean", "y");
    expect(Math.abs(std_error / sampleStandardDeviation(draws) - 1)).toBeLessThan(0.06);
  });

  test("a known IRR of 0.75 multiplies effects by 1.41, and one of 0.5 or less is refused", () => {
    const known = analyzeConjoint(rows, { ...columns, correctReliability: 0.75 });
    expect(find(known, "corrected_amce", "Birch").estimate / find(known, "amce", "Birch").estimate).toBeCloseTo(
      Math.SQRT2,
      12,
    );
    const alwaysFirst = analyzeConjoint(
      respond(spec, 100, (_, { place }) => -99 * place),
      brief,
    );
    expect(alwaysFirst.warnings.join()).toMatch(/not applied: the IRR is 0.00/);
  });
});

test("synthetic effects of twice the size have correlation 1 and slope a half", () => {
  const { estimates } = amce(rows, columns);
  const result = compareEstimates(
    estimates.map((row) => ({ ...row, estimate: 2 * row.estimate })),
    estimates,
  );
  expect(result.estimates.slice(0, 2)).toMatchObject([
    { quantity: "correlation", estimate: expect.closeTo(1, 12), n: 5 },
    { quantity: "slope", estimate: expect.closeTo(0.5, 12) },
  ]);
});
