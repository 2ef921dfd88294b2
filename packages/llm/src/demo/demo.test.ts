import { range } from "@sondage/core";
import { expect, test } from "vitest";
import { demoReply, demoRunner, scriptedRunner } from "../testing/index.ts";

const request = { kind: "chat", messages: [{ role: "user", content: "a four-day week" }] };
const SCALE = ["1", "2", "3", "4", "5"];
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

function rating(id, attributes, topic, model = "demo") {
  const hint = {
    persona: { id: `p${id}`, attributes },
    reply: (simulator) => SCALE[simulator.pick(topic, SCALE, true)],
  };
  return Number(demoReply({ key: [1, id, topic], request, hint }, { provider: "demo", model }).text);
}

test("groups differ by more than chance, and so do demo models", () => {
  const average = (party, topic, model) => mean(range(200).map((id) => rating(id, { party }, topic, model)));
  const topics = range(12).map((index) => `topic ${index}`);
  // Between two samples of 200 from one distribution, the mean absolute gap would be under 0.1.
  expect(mean(topics.map((topic) => Math.abs(average("left", topic) - average("right", topic))))).toBeGreaterThan(0.4);
  expect(mean(topics.map((topic) => Math.abs(average("left", topic) - average("left", topic, "b"))))).toBeGreaterThan(
    0.15,
  );
});

test("near ages have nearer tastes than far ones", () => {
  const taste = (age, thing) =>
    Number(
      demoReply({
        key: [1],
        request,
        hint: { persona: { id: "p", attributes: { age } }, reply: (s) => `${s.taste(thing)}` },
      }).text,
    );
  const gap = (a, b) => mean(range(50).map((thing) => Math.abs(taste(a, `${thing}`) - taste(b, `${thing}`))));
  expect(gap(41, 42)).toBeLessThan(gap(25, 70) / 10);
});

test("without a hint it fills the schema or writes a remark, the same each time", async () => {
  const schema = {
    type: "object",
    properties: {
      pick: { enum: ["tram", "bike"] },
      scores: { type: "array", minItems: 3, items: { type: "integer", minimum: 0, maximum: 2 } },
    },
  };
  const runner = demoRunner();
  const filled = JSON.parse((await runner.ask({ key: [1], request: { ...request, schema } })).text);
  expect(["tram", "bike"]).toContain(filled.pick);
  expect(filled.scores.filter((score) => [0, 1, 2].includes(score))).toHaveLength(3);
  const remark = await runner.ask({ key: [2], request });
  expect(remark.text).toMatch(/^[A-Z].* a four-day week\. [A-Z].*\.$/);
  expect(await runner.ask({ key: [2], request })).toEqual(remark);
});

test("log-probabilities follow the hint's own chances", () => {
  const hint = { reply: ({ random }) => (random() < 0.8 ? "A" : "B") };
  const chances = range(50).map((id) => {
    const { top } = demoReply({ key: [id], request: { ...request, logprobs: 5 }, hint }).logprobs[0];
    return Math.exp(top.find(({ token }) => token === "A").logprob);
  });
  expect(mean(chances)).toBeCloseTo(0.8, 1);
});

test("texts that share words have similar embeddings", () => {
  const inputs = ["I would surely buy it", "Surely I would buy", "Never in this life"];
  const [a, b, c] = demoReply({ key: [1], request: { kind: "embedding", inputs } }).embeddings;
  const dot = (x, y) => x.reduce((sum, value, index) => sum + value * y[index], 0);
  expect([dot(a, a), dot(a, b), dot(a, c)].map((value) => Number(value.toFixed(2)))).toEqual([1, 0.89, 0]);
});

test("a scripted runner says what it is told, and keeps its calls", async () => {
  const runner = scriptedRunner(({ prompt }) => prompt.toUpperCase());
  expect((await runner.ask({ key: [1], request })).text).toBe("A FOUR-DAY WEEK");
  expect(runner.calls).toMatchObject([{ key: [1], request }]);
});
