import { expect, test } from "vitest";
import { effectsOf } from "../../../test/experiments.ts";
import { ask, personOf } from "../../../test/support.ts";
import { summarise } from "../../index.ts";

const item = { id: "q", type: "likert", text: "How?", options: ["low", "mid", "high"] };
const form = (elicit, more = {}) => ({ elicit, randomize: false, items: [item], ...more });
const chances = (low, mid, high) => ({
  low: expect.closeTo(low, 9),
  mid: expect.closeTo(mid, 9),
  high: expect.closeTo(high, 9),
});
const tokens = (top) => [
  { token: "A", top: Object.entries(top).map(([token, chance]) => ({ token, logprob: Math.log(chance) })) },
];

test("stated chances are rescaled, and mapped back from the order shown", async () => {
  const { rows } = await ask(form("distribution", { randomize: true }), () => '{"A": 54, "B": 27, "C": 9}', { n: 2 });
  const reversed = rows.find((row) => row.option_order[0] === "high");
  expect(reversed).toMatchObject({
    probabilities: chances(0.1, 0.3, 0.6),
    response: "high",
    score: expect.closeTo(2.5),
  });
});

test("numbers that are not chances are asked for again, and one named option is accepted", async () => {
  expect((await ask(form("distribution"), () => '{"A": 100, "B": 100, "C": 100}')).statuses).toBe("invalid");
  expect((await ask(form("distribution"), () => "mid")).rows[0]).toMatchObject({
    probabilities: chances(0, 1, 0),
    note: expect.any(String),
  });
});

test("log-probabilities merge a code's spellings, and give an unlisted code at most the least listed", async () => {
  const logprobs = tokens({ A: 0.4, " A": 0.1, B: 0.25, The: 0.05 });
  const { rows } = await ask(form("logprobs"), () => ({ text: "A", logprobs }));
  expect(rows[0]).toMatchObject({
    probabilities: chances(0.5 / 0.8, 0.25 / 0.8, 0.05 / 0.8),
    label_mass: expect.closeTo(0.75),
  });
});

test("tempering flattens them", async () => {
  const logprobs = tokens({ A: 16 / 21, B: 4 / 21, C: 1 / 21 });
  const { rows } = await ask(form("logprobs", { tempering: 2 }), () => ({ text: "A", logprobs }));
  expect(rows[0].probabilities).toEqual(chances(4 / 7, 2 / 7, 1 / 7));
});

test("similarity is measured above the least similar anchor, and the anchors are embedded once", async () => {
  const vectors = { low: [-1, 0], mid: [0, 1], high: [1, 0], "I love it.": [2, 0] };
  const script = ({ request }) =>
    request.kind === "chat" ? "I love it." : { embeddings: request.inputs.map((text) => vectors[text]) };
  const { rows, calls } = await ask(form("similarity", { embedding_model: "e" }), script, { n: 3 });
  expect(rows[0]).toMatchObject({
    probabilities: chances(0, 1 / 3, 2 / 3),
    response_text: "I love it.",
    option_order: null,
  });
  expect(calls).toHaveLength(7);
});

test.each(["answer", "distribution", "logprobs", "similarity"])("%s feeds the same estimators", async (elicit) => {
  const instrument = form(elicit, { embedding_model: "demo", randomize: true });
  const { counts, estimates } = summarise((await ask(instrument, () => undefined, { n: 10 })).rows, instrument);
  expect(counts.valid).toBe(10);
  expect(estimates.map((row) => row.level)).toEqual(["low", "mid", "high", null]);
  const [low, mid, high, mean] = estimates.map((row) => row.estimate);
  expect([low + mid + high, mean]).toEqual([expect.closeTo(1), expect.closeTo(low + 2 * mid + 3 * high)]);
});

test("a chance of not knowing leaves the mean, as single answers would", async () => {
  const wordings = { a: "How?", b: "And how?" };
  const instrument = form("distribution", { items: [{ ...item, text: undefined, wordings, dont_know: "Unsure" }] });
  const replies = ['{"A": 100}', '{"C": 10, "D": 90}', '{"D": 100}'];
  const armOf = ({ id }) => (Number(id) < 3 ? "a" : "b");
  const { rows } = await ask(instrument, (call) => replies[personOf(call) % 3], { n: 6, armOf });
  const estimates = [...summarise(rows, instrument).estimates, ...effectsOf(rows, instrument).estimates];
  const means = estimates.filter(({ quantity }) => quantity === "mean" || quantity === "arm_mean");
  expect(means.map((row) => row.estimate)).toEqual(Array(3).fill(expect.closeTo((1 * 1 + 0.1 * 3) / 1.1, 10)));
});
