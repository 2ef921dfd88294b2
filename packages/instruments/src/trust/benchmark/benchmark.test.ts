import { range } from "@sondage/core";
import { describe, expect, test } from "vitest";
import { answer } from "../../../test/experiments.ts";
import { panelOf, picks, sharesOf } from "../../../test/trust.ts";
import {
  benchmark,
  benchmarkAnswers,
  choice,
  collectAnswers,
  likert,
  open,
  readBenchmark,
  summarise,
} from "../../index.ts";

const q = choice("q", "Which should be funded first?", ["bus", "road", "park"]);
const form = { items: [q] };
const rows = picks({ bus: 6, road: 3, park: 1 });
const human = sharesOf({ bus: 0.5, road: 0.5 });

describe("the table", () => {
  test("has every offered option, and one that people's file omits is 0", () => {
    const result = benchmark(rows, form, human);
    expect(result.table).toMatchObject([
      { response: "bus", share_panel: 0.6, share_human: 0.5, deviation: expect.closeTo(0.1, 12) },
      { response: "road", share_panel: 0.3, share_human: 0.5, deviation: expect.closeTo(-0.2, 12) },
      { response: "park", share_panel: 0.1, share_human: 0, deviation: 0.1 },
    ]);
    expect(result.mean_abs_dev).toBeCloseTo(0.4 / 3, 12);
    expect(result.max_dev).toBeCloseTo(0.2, 12);
  });

  test.each([
    ["an explicit zero", { bus: 0.5, road: 0.5, park: 0 }],
    ["percentages", { bus: 50, road: 50 }],
    ["percent signs", { bus: "50%", road: "50 %" }],
    ["decimal commas", { bus: "0,5", road: "50,0 %" }],
    ["another case and order", { " ROAD": 0.5, Bus: 0.5 }],
  ])("is the same with %s", (_, shares) => {
    expect(benchmark(rows, form, sharesOf(shares))).toEqual(benchmark(rows, form, human));
  });

  test("takes n with a thousands separator", () => {
    expect(benchmark(rows, form, sharesOf({ bus: 1 }, { n: "6,318" })).table[0].human_n).toBe(6318);
  });

  test("has the shares of the summary, with weights, a blend and stated chances", () => {
    const blended = range(12).flatMap((i) => [
      answer(i, { response: i % 3 ? "bus" : "road", weight: 1 + i, model: "a", model_weight: 2 }),
      answer(i, {
        ...{ weight: 1 + i, model: "b", model_weight: 1, status: i < 4 ? "invalid" : "valid" },
        ...{ response: "park", probabilities: { bus: 0.1, road: 0.2, park: 0.7 } },
      }),
    ]);
    const shares = summarise(blended, form).estimates.filter((row) => row.group === null);
    for (const [k, row] of benchmark(blended, form, human).table.entries()) {
      expect(row.share_panel).toBeCloseTo(shares[k].estimate, 12);
    }
  });
});

test.each([
  ["a missing column", [{ item_id: "q", response: "bus" }], /no column "share"/],
  ["a missing share", sharesOf({ bus: 1, road: null }), /row 2: the share is missing/],
  [".6 and .6", sharesOf({ bus: 0.6, road: 0.6 }), /sum to 1.2/],
  ["1.4 and -.4", sharesOf({ bus: 1.4, road: -0.4 }), /the share is "-0.4"/],
  ["a total that is off by over 0.01", sharesOf({ bus: 0.5, road: 0.485 }), /sum to 0.985/],
  ["a repeated pair", [...human, human[0]], /"bus" of item "q" already has a share/],
  ["a label that was never offered", sharesOf({ buss: 1 }), /never offers "buss". Did you mean "bus"/],
  ["no item in common", sharesOf({ bus: 1 }, { item_id: "other" }), /none of the instrument's/],
  ["counts in place of n", human.map((row, k) => ({ ...row, n: 10 + k })), /not the count for one option/],
  ["a group with no variable", sharesOf({ bus: 1 }, { group: "young" }), /both group_variable and group/],
])("refuses %s", (_, shares, message) => {
  expect(() => benchmark(rows, form, shares)).toThrow(message);
});

test("refuses an instrument with no closed item, and a covered item whose calls all failed", () => {
  expect(() => benchmark([], { items: [open("q", "Why?")] }, human)).toThrow(/one answer from a fixed list/);
  expect(() => benchmark(picks({ bus: 3 }, { status: "failed" }), form, human)).toThrow(/Every call for "q" failed/);
});

test("coverage counts the closed items, and says nothing of agreement", () => {
  const wrong = picks({ park: 60 });
  const longer = { items: [q, likert("r", "Fares are fair."), open("why", "Why?")] };
  expect(benchmark(wrong, longer, human)).toMatchObject({ state: "partial", items_covered: 1, items_total: 2 });
  const full = benchmark(wrong, form, human);
  expect(full).toMatchObject({ state: "full", verdict: { outcome: "did_not_beat" } });
  expect(full.verdict.lines.at(-1)).toContain("coverage, not agreement");
  const none = benchmarkAnswers(collectAnswers(wrong, form), null);
  expect(none).toMatchObject({ state: "none", mean_abs_dev: null, verdict: { outcome: null } });
  expect(none.verdict.headline).toContain("not a population");
});

test("failed calls are counted apart from unusable replies", () => {
  const statuses = [
    "valid",
    "valid",
    "valid",
    "invalid",
    "refused",
    "failed",
    "failed",
    "failed",
    "skipped",
    "pending",
  ];
  const result = benchmark(
    statuses.map((status, i) => answer(i, { status, response: "bus" })),
    form,
    human,
  );
  expect(result.nonresponse[0]).toMatchObject({ execution_failure_rate: 3 / 8, nonresponse_rate: 2 / 5 });
  expect(result.table[0].share_panel).toBe(1);
});

test("an item with no usable reply has no shares, and leaves the others' figures standing", () => {
  const two = { items: [q, { ...q, id: "r" }] };
  const unread = picks({ bus: 10 }, { item_id: "r", status: "invalid" });
  const result = benchmark([...rows, ...unread], two, [...human, ...sharesOf({ bus: 1 }, { item_id: "r" })]);
  expect(result.table.slice(3).map((row) => row.share_panel)).toEqual([null, null, null]);
  expect(result.nonresponse[1].nonresponse_rate).toBe(1);
  expect(result.excluded).toEqual([{ item_id: "r", reason: "no valid answer" }]);
  expect(result.mean_abs_dev).toBeCloseTo(0.4 / 3, 12);
});

describe("an answer that the personas were given", () => {
  const leaks = (attributes, more) =>
    benchmark(rows, form, human, { panel: panelOf(range(10).map(attributes), more) }).leaks;

  test.each([
    ["under the item's id", () => ({ Q: "transit" }), "Q"],
    ["as the item's options", (i) => ({ priority: i % 2 ? "Bus" : "Road" }), "priority"],
    ["under its question", () => ({ note: "Which should be funded first? bus" }), null],
  ])("is noticed %s", (_, attributes, attribute) => {
    expect(leaks(attributes)).toEqual([{ item_id: "q", attribute }]);
  });

  test("is not seen in a field that is stored and never sent", () => {
    expect(
      leaks(
        () => ({ q: "bus" }),
        () => ({ text: "A voter." }),
      ),
    ).toEqual([]);
  });
});

describe("subgroups", () => {
  const panel = panelOf(range(400).map((i) => ({ age_group: i < 300 ? "young" : "old" })));
  const byGroup = [
    ...sharesOf({ bus: 0.7, road: 0.3 }, { group_variable: "Age group", group: "Young" }),
    ...sharesOf({ bus: 0.5, road: 0.5 }, { group_variable: "Age group", group: "Old" }),
  ];
  const compared = (young, old) => {
    const answers = range(400).map((i) =>
      answer(i, { response: (i % 10) / 10 < (i < 300 ? young : old) ? "bus" : "road" }),
    );
    return benchmark(answers, form, byGroup, { panel });
  };

  test.each([
    [0.7, 0.5, 1],
    [0.6, 0.6, 0],
    [0.9, 0.3, 3],
  ])("a gap from %f to %f has a slope of %i on people's", (young, old, slope) => {
    expect(compared(young, old).subgroups.gaps[0].slope.estimate).toBeCloseTo(slope, 10);
  });

  test("are mixed in the panel's proportions when there is no total", () => {
    const { table, warnings } = compared(0.7, 0.5);
    expect(table[0].share_human).toBeCloseTo(0.75 * 0.7 + 0.25 * 0.5, 12);
    expect(warnings.join()).toContain("only subgroups");
  });
});

describe("a row for each person", () => {
  const people = [
    { Q: "bus", w: 1, sex: "F" },
    { Q: "Bus", w: 3, sex: "f" },
    { Q: "road", w: 4, sex: "M" },
    { Q: "bus", w: 2, sex: null },
    { Q: null, w: 9, sex: "M" },
    { Q: "-99", w: 9, sex: "M" },
    { Q: "park", w: 0, sex: "M" },
  ];

  test("gives weighted shares of those who answered, and Kish's size", () => {
    // By hand: bus has 6 of a weight of 10, and the squared weights sum to 30.
    expect(readBenchmark(people, form, { weights: "w", by: ["sex"] }).entries).toEqual([
      { item_id: "q", by: null, shares: [0.6, 0.4, 0], n: 4, effective_n: 100 / 30 },
      { item_id: "q", by: { variable: "sex", group: "F" }, shares: [1, 0, 0], n: 2, effective_n: 16 / 10 },
      { item_id: "q", by: { variable: "sex", group: "M" }, shares: [0, 1, 0], n: 1, effective_n: 1 },
    ]);
    expect(readBenchmark(people, form).entries).toMatchObject([{ shares: [0.6, 0.2, 0.2], n: 5, effective_n: 5 }]);
  });

  test.each([
    [[{ other: "bus" }], {}, /item_id, response and share, or a row for each person .*: q/],
    [[{ q: "buss" }], {}, /"buss" in column "q" .* Did you mean "bus"/],
    [people, { weights: "wt" }, /no column "wt"/],
    [human, { weights: "n" }, /holds totals/],
  ])("refuses %j with %j", (table, options, message) => {
    expect(() => readBenchmark(table, form, options)).toThrow(message);
  });
});
