import { normalDraw, range } from "@sondage/core";
import { expect, test } from "vitest";
import { z } from "zod";
import { coverage } from "../../../../test/coverage.ts";
import { answer } from "../../test/experiments.ts";
import { ask, panelOf, personOf } from "../../test/support.ts";
import { itemSchemaOf, registerItemType, summarise } from "../index.ts";

const yesNo = { items: [{ id: "q", type: "choice", text: "So?", options: ["Yes", "No"] }] };
const yes = ({ estimates }, group = null) => estimates.find((row) => row.level === "Yes" && row.group === group);
const close = (value) => expect.closeTo(value, 6);

test("a share has Wilson's interval, over the valid answers alone", async () => {
  const { rows } = await ask(yesNo, (call) => ["Yes", "No", "No", "Hmm"][personOf(call) % 4], { n: 40 });
  // R: prop.test(10, 30, correct = FALSE).
  expect(yes(summarise(rows, yesNo))).toMatchObject({
    estimate: close(1 / 3),
    ci_low: close(0.192305),
    ci_high: close(0.5121995),
    n: 30,
    method: "wilson",
  });
});

test("with nothing valid, shares are unknown", async () => {
  expect(yes(summarise((await ask(yesNo, () => "Hmm", { n: 3 })).rows, yesNo))).toMatchObject({ estimate: null, n: 0 });
});

test("weights count, and a number with many values is cut at its quartiles", async () => {
  const panel = panelOf(40, (index) => ({ weight: index < 10 ? 3 : 1, attributes: { age: 20 + index } }));
  const { rows } = await ask(yesNo, (call) => (personOf(call) < 10 ? "Yes" : "No"), { panel });
  const summary = summarise(rows, yesNo, { panel });
  expect([null, "age=20 to 29", "age=50 to 59"].map((group) => yes(summary, group).estimate)).toEqual([
    close(0.5),
    close(1),
    0,
  ]);
});

test("a blend mixes the models' shares by weight, however many answers each lost", async () => {
  const script = (call) => (call.model === "a" ? (personOf(call) < 5 ? "Yes" : "Hmm") : call.model === "b" ? "No" : "");
  const { rows } = await ask(yesNo, script, { n: 20, models: { a: 3, b: 1, c: 4 }, blend: true, replicates: 2 });
  const summary = summarise(rows, yesNo);
  expect(yes(summary)).toMatchObject({ estimate: close(0.75), n: 20 });
  expect(["a", "b", "c"].map((model) => yes(summary, `model=demo:${model}`).estimate)).toEqual([close(1), 0, null]);
  expect(summary.warnings.join()).toMatch(/demo:a gave only 10 valid.*demo:c gave no valid answer/);
});

test("answers that collapse are pointed out, with the remedy", async () => {
  expect(summarise((await ask(yesNo, () => "Yes", { n: 30 })).rows, yesNo).warnings).toEqual([
    expect.stringMatching(/collapsed.*elicit: distribution/),
  ]);
});

test("an empty reply at the output limit names the limit, and a refusal does not", async () => {
  const warnings = async (finish) => summarise((await ask(yesNo, () => ({ text: "", finish }))).rows, yesNo).warnings;
  expect([await warnings("length"), await warnings("refusal")]).toEqual([[expect.stringContaining("max_tokens")], []]);
});

test.each([
  [{ type: "multi", options: ["Ash", "Elm"] }, ["Ash, Elm", "Ash"], [1, 0.5]],
  [{ type: "ranking", options: ["Ash", "Elm"] }, ["Ash, Elm", "Ash, Elm"], [1, 0, 1, 2]],
  [{ type: "constant_sum", options: ["Ash", "Elm"] }, ["Ash: 100", "Ash: 50, Elm: 50"], [75, 25]],
  [{ type: "likert", options: ["low", "high"], dont_know: "Unsure" }, ["high", "Unsure"], [0, 0.5, 0.5, 2]],
  // R: quantile(c(10, 20), type = 2).
  [{ type: "number" }, ["10", "20"], [15, 10, 15, 20]],
  [{ type: "json", schema: { properties: { n: { type: "number" } } } }, ['{"n": 1}', '{"n": 4}'], [2.5]],
])("%j is summarised", async (item, replies, figures) => {
  const instrument = { items: [{ id: "q", text: "Which?", ...item }] };
  const { rows } = await ask(instrument, (call) => replies[personOf(call)], { n: 2 });
  expect(summarise(rows, instrument).estimates.map((row) => row.estimate)).toEqual(figures);
});

test("a user's own item type is asked, read and summarised", async () => {
  registerItemType({
    schema: itemSchemaOf("clock", { hours: z.int() }),
    shape: "number",
    task: ({ item }) => ({ instruction: `Give an hour up to ${item.hours}, such as 7h.`, max_tokens: 8 }),
    parse: (given) => ({ value: { response: given, score: Number.parseInt(given, 10) } }),
    measures: () => [{ quantity: "mean", level: null, kind: "mean", of: (each) => each.score }],
  });
  const instrument = { items: [{ id: "q", type: "clock", text: "When?", hours: 24 }] };
  const { rows, calls } = await ask(instrument, (call) => `${6 + personOf(call)}h`, { n: 3 });
  expect(calls[0].prompt).toBe("When?\nGive an hour up to 24, such as 7h.");
  expect(summarise(rows, instrument).estimates[0].estimate).toBeCloseTo(7);
});

const both = { items: [...yesNo.items, { id: "x", type: "number", text: "How much?" }] };

/** Each persona has a leaning of its own, which all its answers share. The mean is 0, and half say Yes. */
function simulated(random, { n = 60, replicates = 1, weight = () => 1, models = [{ shift: 0 }] }) {
  const rows = range(n).flatMap((i) => {
    const own = { weight: weight(), leaning: normalDraw(random) };
    return models.flatMap(({ shift, lost = 0, ...model }) =>
      range(replicates).flatMap((replicate) => {
        const fields = { ...model, weight: own.weight, replicate, status: random() < lost ? "failed" : "valid" };
        const score = own.leaning + shift + normalDraw(random) / 2;
        return [
          answer(i, { ...fields, response: score > shift ? "Yes" : "No" }),
          answer(i, { ...fields, item_id: "x", score }),
        ];
      }),
    );
  });
  const summary = summarise(rows, both);
  return { share: [yes(summary), 0.5], mean: [summary.estimates.find((row) => row.term === "x"), 0] };
}

test("intervals cover under independent draws, and are not too wide", () => {
  expect(coverage((random) => simulated(random, {})).mean).toBeLessThanOrEqual(0.97);
});

test("intervals cover under weights", () => {
  coverage((random) => simulated(random, { weight: () => Math.exp(0.8 * normalDraw(random)) }));
});

test("intervals cover under replicates", () => {
  coverage((random) => simulated(random, { n: 25, replicates: 4 }));
});

test("intervals cover under a blend in which one model often fails", () => {
  const models = [
    { model: "a", model_weight: 3, shift: 0.25 },
    { model: "b", model_weight: 1, shift: -0.75, lost: 0.3 },
  ];
  coverage((random) => simulated(random, { n: 40, models }));
});

test("quartiles' intervals cover where answers heap on round numbers", () => {
  const instrument = { items: [{ id: "q", type: "number", text: "How many minutes?" }] };
  coverage((random) => {
    // 26% say 10, 25% say 20 and the rest 30, so the lower quartile is only just 10 and the median only just 20.
    const draws = range(60).map(() => random());
    const rows = draws.map((draw, i) => answer(i, { score: draw < 0.26 ? 10 : draw < 0.51 ? 20 : 30 }));
    const [, lower, median] = summarise(rows, instrument).estimates;
    return { lower: [lower, 10], median: [median, 20] };
  });
});
