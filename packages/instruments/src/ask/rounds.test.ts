import { Parked } from "@sondage/core";
import { expect, test } from "vitest";
import { ask } from "../../test/support.ts";

const round = (id, text, more = {}) => ({ id, items: [{ id, type: "open", text }], ...more });
const route_when = [{ if: { field: "themes", op: "contains", value: "price" }, goto: "cost" }, { else: "other" }];
const instrument = {
  memory: "full",
  rounds: [
    round("start", "What bothers you?", { route_when }),
    round("cost", "Others raised {theme_0}. And you?"),
    round("other", "What else?"),
  ],
};

const isSynthesis = (call) => call.key.includes("synthesis");
const findings = (name, tags) =>
  JSON.stringify({
    summary: "S.",
    themes: [{ name, description: "D." }],
    agreements: [],
    disagreements: [],
    surprises: [],
    recommendation: "R.",
    tags,
  });

async function run(script, spec = instrument) {
  const path = [];
  return { path, ...(await ask(spec, script, { n: 2, onRound: (result) => path.push(result) })) };
}

test("a tag routes by meaning, and the synthesis is piped on", async () => {
  const { path, calls, statuses } = await run((call) =>
    isSynthesis(call) ? findings("sticker shock", ["price"]) : "It costs a lot.",
  );
  expect(path.map((step) => step.branch)).toEqual(["themes contains 'price' -> cost", "linear"]);
  expect(calls.find(isSynthesis).text).toContain('["price"]');
  expect(calls.at(-1).text).toMatch(/It costs a lot.*Others raised sticker shock/s);
  expect(statuses).toBe("valid valid skipped valid valid skipped");
});

test("falling through to else is said", async () => {
  const { path } = await run((call) => (isSynthesis(call) ? findings("noise", []) : "It is loud."));
  expect(path[0]).toMatchObject({ next: "other", warning: expect.stringContaining("fell through") });
});

test("a route waits for every answer", async () => {
  const { statuses, calls, path } = await run((_, index) => {
    if (index === 0) throw new Parked("failed", "Connection reset.");
    return "Fine.";
  });
  expect([statuses, calls.length, path]).toEqual(["failed pending pending valid pending pending", 2, []]);
});

test.each([
  ["failed", 0.5, "failed pending skipped valid valid skipped"],
  ["failed", 0.4, "failed pending pending valid pending pending"],
  ["batch", 0.5, "pending pending pending valid pending pending"],
])("with one of two calls parked as %s, a failure threshold of %f gives %s", async (reason, threshold, expected) => {
  const script = (call, index) => {
    if (index === 0) throw new Parked(reason, "No answer.");
    return isSynthesis(call) ? findings("price", []) : "Fine.";
  };
  const { statuses } = await run(script, { ...instrument, synthesis: { failure_threshold: threshold } });
  expect(statuses).toBe(expected);
});

test("empty replies give no synthesis and no route", async () => {
  const { calls, path } = await run(() => "");
  expect(calls.filter(isSynthesis)).toEqual([]);
  expect(path).toEqual([
    expect.objectContaining({ next: "__end__", warning: expect.stringContaining("could not be tested") }),
  ]);
});
