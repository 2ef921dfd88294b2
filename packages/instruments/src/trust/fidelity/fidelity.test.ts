import { range } from "@sondage/core";
import { expect, test } from "vitest";
import { answer } from "../../../test/experiments.ts";
import { picks, sharesOf } from "../../../test/trust.ts";
import { benchmark, likert } from "../../index.ts";

const SCALE = ["a", "b", "c", "d"];
const scale = (id, more?) => likert(id, "How much?", SCALE, more);
const single = { items: [scale("q")] };
const named = (values) => Object.fromEntries(values.map((value, k) => [SCALE[k], value]));
const people = [0.25, 0.35, 0.3, 0.1];
const compare = (counts, shares = people, fields = {}) =>
  benchmark(picks(named(counts)), single, sharesOf(named(shares), fields));

test("each measure matches SciPy's jensenshannon, wasserstein_distance, kendalltau and rv_discrete", () => {
  const { scores } = compare([10, 20, 40, 30]).fidelity.overall;
  const expected = {
    total_variation: 0.3,
    jensen_shannon: 0.08181184423184892,
    ordinal_distance: 0.21666666666666667,
    rank_agreement: 0,
    spread_ratio: 1.001407460232073,
    parity: 0.7090940778840755,
  };
  for (const [name, value] of Object.entries(expected))
    expect(scores[name].panel.estimate, name).toBeCloseTo(value, 10);
  expect(scores.total_variation.uniform.estimate).toBeCloseTo(0.15, 12);
  expect(scores.jensen_shannon.uniform.estimate).toBeCloseTo(0.031634965349330704, 10);
});

test("a don't know counts as an answer, and not as a point of the scale", () => {
  const form = { items: [scale("q", { dont_know: "unsure" })] };
  const result = benchmark(picks({ ...named([25, 35, 30, 10]), unsure: 100 }), form, sharesOf(named(people)));
  const { total_variation, ordinal_distance } = result.fidelity.overall.scores;
  expect(total_variation.panel.estimate).toBeCloseTo(0.5, 12);
  expect(ordinal_distance.panel.estimate).toBeCloseTo(0, 12);
});

test("the noise floor is that of both samples' sizes, and repeats of a person add nothing", () => {
  const floor = (result) => result.fidelity.overall.scores.total_variation.noise.estimate;
  const expected = (size) => people.reduce((sum, p) => sum + Math.sqrt((p * (1 - p)) / (2 * Math.PI * size)), 0);
  expect(floor(compare([50, 50, 50, 50])) / expected(200)).toBeCloseTo(1, 1);
  expect(floor(compare([50, 50, 50, 50], people, { n: 900, effective_n: 200 })) / expected(100)).toBeCloseTo(1, 1);
  const repeated = picks(named([500, 500, 500, 500])).map((row, i) => ({ ...row, source_id: String(i % 200) }));
  expect(floor(benchmark(repeated, single, sharesOf(named(people)))) / expected(200)).toBeCloseTo(1, 1);
});

test.each([
  ["beat", [250, 350, 300, 100], /as close to people as samples of this size can show/],
  ["beat", [1000, 1400, 1000, 600], /differs from people by more than chance/],
  ["cannot_tell", [2, 4, 3, 1], /cannot be told from guessing/],
  ["did_not_beat", [0, 0, 20, 80], /did not beat guessing/],
])("the verdict is %s for %j", (outcome, counts, headline) => {
  expect(compare(counts).verdict).toMatchObject({ outcome, headline: expect.stringMatching(headline) });
});

test("stated chances are held to their own, lower, noise floor", () => {
  const rows = range(60).map((i) => answer(i, { response: "b", probabilities: named([0.28, 0.37, 0.27, 0.08]) }));
  const { verdict } = benchmark(rows, single, sharesOf(named(people)));
  expect(verdict.headline).toContain("differs from people by more than chance");
});

test("a panel that only knows the typical shape does not pass for one that read the questions", () => {
  const shapes = [
    [0.5, 0.3, 0.1, 0.1],
    [0.6, 0.2, 0.1, 0.1],
    [0.5, 0.2, 0.2, 0.1],
    [0.6, 0.3, 0.05, 0.05],
  ];
  const items = shapes.map((_, i) => scale(`q${i}`));
  const rows = items.flatMap(({ id }) => picks(named([400, 400, 100, 100]), { item_id: id }));
  const human = shapes.flatMap((shape, i) => sharesOf(named(shape), { item_id: `q${i}` }));
  const result = benchmark(rows, { items }, human);
  // The other three items average 0.567, 0.233, 0.117 and 0.083.
  expect(result.fidelity.items[0].scores.total_variation.blind.estimate).toBeCloseTo(0.25 / 3, 12);
  expect(result.verdict.headline).toBe("The panel beat an even guess, but not one that never reads the question.");
  const even = items.flatMap(({ id }) => picks(named([250, 250, 250, 250]), { item_id: id }));
  expect(benchmark(even, { items }, human).verdict.headline).toContain("did worse than one that never reads");
});
