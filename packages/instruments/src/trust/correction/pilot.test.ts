import { range } from "@sondage/core";
import { expect, test } from "vitest";
import { answer } from "../../../test/experiments.ts";
import { panelOf } from "../../../test/trust.ts";
import {
  choice,
  collectAnswers,
  correct,
  correctSurvey,
  likert,
  number,
  pilotOptions,
  preparePilot,
} from "../../index.ts";

const form = { items: [choice("q", "Bus or road?", ["bus", "road"])] };
const cohorts = (size, young) => range(size).map((i) => ({ cohort: i < young ? "young" : "old" }));
const panel = panelOf(cohorts(400, 200), (i) => ({ source_id: `row-${i}` }));

function prepared(table, options = {}) {
  const personas = panelOf(table.map(({ cohort = "young" }) => ({ cohort })));
  return preparePilot(table, { instrument: form, panel, personas, sample: "random", ...options });
}

/** Four in five of the young say bus, and one in five of the old. */
const people = (size, young) =>
  cohorts(size, young).map(({ cohort }, i) => ({ cohort, q: i % 5 > 0 === (cohort === "young") ? "bus" : "road" }));

function corrected(pilot, predict = ({ cohort }, _) => ({ response: cohort === "young" ? "bus" : "road" })) {
  const sideOf = (side) =>
    collectAnswers(
      side.personas.map((each, i) => answer(i, predict(each.attributes, i))),
      form,
      side,
    );
  const result = correctSurvey(sideOf(panel), sideOf(pilot.panel), pilot);
  const bus = (source, group = null) =>
    result.estimates.find((row) => row.source === source && row.level === "bus" && row.group === group);
  return { ...result, bus };
}

test("a survey's correction is that of the same data as a weighted table", () => {
  const table = people(100, 60);
  const { bus, gains } = corrected(prepared(table));
  const stacked = [...table, ...cohorts(400, 200)].map(({ cohort, q = null }) => ({
    q,
    w: 1,
    model: cohort === "young" ? "bus" : "road",
  }));
  const expected = correct(stacked, { human: "q", predicted: "model", weights: "w" }).estimates;
  expect(bus("corrected")).toEqual(expected.find((row) => row.source === "corrected" && row.level === "bus"));
  expect([bus("human").estimate, bus("synthetic").estimate]).toEqual([0.56, 0.5]);
  expect(bus("corrected").estimate).toBeCloseTo(0.56 - gains[0].lambda * (0.6 - 0.5), 12);
  expect(gains[0].worth).toBeGreaterThan(130);
});

test("a failed prediction never drops a person", () => {
  const { bus, warnings } = corrected(prepared(people(100, 60)), (_, i) => ({
    response: "bus",
    status: i < 30 ? "refused" : "valid",
  }));
  expect(bus("corrected")).toMatchObject({ estimate: 0.56, n: 100 });
  expect(warnings.join()).toContain("no usable answer 30 times");
});

test("predictions for only the first rows of a sorted pilot are not used", () => {
  const stopped = ({ cohort }, i) => ({
    response: cohort === "young" ? "bus" : "road",
    status: i >= 70 && i < 100 ? "pending" : "valid",
  });
  const { bus, warnings } = corrected(prepared(people(100, 60)), stopped);
  expect(bus("corrected").estimate).toBe(0.56);
  expect(warnings.join()).toContain("still unanswered");
  expect(warnings.join()).not.toContain("added almost nothing");
});

test("says when the model added almost nothing", () => {
  const result = corrected(prepared(people(100, 50)), (_, i) => ({ response: i % 2 ? "bus" : "road" }));
  expect(result.slight).toBe(true);
  expect(result.warnings.join()).toContain("added almost nothing for q");
});

test("a skewed pilot is raked unless it is declared random, and then it is questioned", () => {
  const table = people(100, 80);
  const raked = corrected(prepared(table, { sample: "convenience", by: ["cohort"] }));
  expect(raked.balance[0].levels[1]).toMatchObject({
    level: "young",
    pilot: 0.8,
    weighted: expect.closeTo(0.5, 6),
    panel: 0.5,
  });
  expect(raked.bus("corrected").estimate).toBeCloseTo(0.5, 6);
  expect(raked.bus("corrected", "cohort=old").estimate).toBeCloseTo(0.2, 6);
  expect(raked.assumption).toContain("Nothing in the data can check that");
  expect(prepared(table).warnings.join()).toContain("differs from the panel in cohort");
});

test("someone in both counts once, and an id that only looks the same changes nothing", () => {
  const table = cohorts(100, 100).map((row) => ({ ...row, q: "bus" }));
  const withIds = (from) =>
    prepared(table, { personas: panelOf(cohorts(100, 100), (i) => ({ source_id: `row-${from + i}` })) });
  expect(corrected(withIds(0)).personas).toBe(300);
  expect(corrected(withIds(200)).personas).toBe(400);
});

const placesOf = (options, cells) =>
  prepared(
    cells.map((a) => ({ a })),
    { instrument: { items: [likert("a", "How?", options)] } },
  ).answers.items[0].answers;

test("a codebook's numbers are read, with its codes for no opinion", () => {
  expect(placesOf(["1. Left", "2. Right", "8. Don't know"], ["2", "8", "1"])).toEqual([1, 2, 0]);
});

test("where a number is both a label and another option's code, its column decides", () => {
  const options = range(4).map((point) => ({ label: String(point), code: point + 1 }));
  expect(placesOf(options, ["1", "2", "4"])).toEqual([0, 1, 3]);
  expect(placesOf(options, ["0", "1", "2"])).toEqual([0, 1, 2]);
  expect(() => placesOf(options, ["1", "2", "3"])).toThrow(
    /"1" in column "a" is an option's label, and also the code of "0"/,
  );
});

test("answers are read in any case, or by a code that is certain", () => {
  const items = [
    likert("a", "How often?", ["1 Never", "2", "3 Always"]),
    choice("b", "Which?", [
      { label: "tea", code: 7 },
      { label: "coffee", code: 9 },
    ]),
    number("c", "How many?", { min: 0, max: 10 }),
  ];
  const table = [
    { A: "3", b: " TEA", c: "4" },
    { A: "1 never", b: "9", c: "" },
    { A: "NA", b: "", c: "0" },
  ];
  const { answers } = prepared(table, { instrument: { items } });
  expect(answers.items.map((item) => item.answers)).toEqual([
    [2, 0, null],
    [0, 1, null],
    [4, null, 0],
  ]);
});

test("says which items the pilot leaves uncorrected", () => {
  const instrument = { items: [...form.items, likert("fares", "Fares are fair.")] };
  expect(prepared(people(10, 5), { instrument }).warnings).toEqual([expect.stringContaining("no column for fares")]);
});

const factorial = {
  experiments: [
    { id: "e", factors: { price: ["low", "high"], brand: ["x", "y"] }, text: "{brand} at a {price} price" },
  ],
  items: [{ ...form.items[0], experiment: "e" }],
};

test("a persona gets its person's arm, and a drawn one if the person had none", () => {
  const table = [
    { q: "bus", e_price: "High", brand: "x" },
    { q: null, e_price: null, brand: null },
  ];
  const pilot = prepared(table, { instrument: factorial });
  const { armOf } = pilotOptions(pilot, factorial);
  expect(pilot.panel.personas.map((persona) => armOf(persona, "e"))).toEqual([
    expect.stringMatching(/high.*x/),
    undefined,
  ]);
});

const routed = {
  rounds: [
    { id: "first", items: [{ id: "why", type: "open", text: "Why?" }] },
    { id: "second", items: [choice("q", "Others said {theme_0}. Bus or road?", ["bus", "road"])] },
  ],
};

test.each([
  ["totals", { item_id: "q", response: "bus", share: 1 }, {}, /holds totals/],
  ["no item's column", { other: "bus" }, {}, /Name each column of answers after its item: q/],
  ["an answer that is no option", { q: "buss" }, {}, /Row 1: "buss".*Did you mean "bus"/],
  ["a bare number", { q: "1" }, {}, /could count from either end/],
  [
    "an answer that describes the personas",
    { cohort: "young" },
    { instrument: { items: [choice("cohort", "Age?", ["young", "old"])] } },
    /would be told it/,
  ],
  ["a missing arm", { q: "bus" }, { instrument: factorial }, /Add a column "e_price"/],
  ["an unknown attribute", { q: "bus" }, { by: ["cohrt"] }, /Did you mean "cohort"/],
  ["an item that quotes a synthesis", { q: "bus" }, { instrument: routed }, /depends on a synthesis/],
])("refuses %s", (_, row, options, message) => {
  expect(() => prepared([row, row], options)).toThrow(message);
});

test("Qualtrics' -99 is no answer where it cannot be one, and is never averaged in unasked", () => {
  const read = (bounds) =>
    prepared([{ q: 3 }, { q: -99 }], { instrument: { items: [number("q", "How many?", bounds)] } }).answers.items[0]
      .answers;
  expect(read({ min: 0 })).toEqual([3, null]);
  expect(read({ min: -100 })).toEqual([3, -99]);
  expect(() => read({})).toThrow(/may be a code for no answer/);
});

test("people who all give one point of a scale do not show that everyone would", () => {
  const instrument = { items: [likert("q", "Buses are good.")] };
  const pilot = prepared(
    range(60).map(() => ({ q: "Strongly agree" })),
    { instrument },
  );
  const sideOf = (side) =>
    collectAnswers(
      side.personas.map((_, i) => answer(i, { response: "Agree", score: 4 })),
      instrument,
      side,
    );
  const { estimates } = correctSurvey(sideOf(panel), sideOf(pilot.panel), pilot);
  for (const quantity of ["corrected_mean", "human_mean"]) {
    const row = estimates.find((each) => each.quantity === quantity);
    expect(row).toMatchObject({ estimate: 5, ci_high: 5 });
    // R: 5 - qt(0.975, 59) * sqrt(3) / 60, for three more people a point away.
    expect(row.ci_low).toBeCloseTo(4.9422, 3);
  }
});
