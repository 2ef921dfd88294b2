import { expect, test } from "vitest";
import { question, questions, run, scratch, serve } from "../../test/support.ts";
import { openRunner } from "../index.ts";
import { builtInAliases } from "../models/providers.ts";

const billed = (usage) => () => ({ text: "ok", usage });

test("reasoning tokens are priced as output", async () => {
  const server = await serve(billed({ input_tokens: 1000, output_tokens: 2000, reasoning_tokens: 1900 }));
  const { summary } = await run({ env: server.env, prices: { input: 1, output: 4 } }, questions(10));
  expect(summary.usage).toMatchObject({ cost_usd: 0.09, output_tokens: 20_000, reasoning_tokens: 19_000 });
});

test("reasoning that is counted outside the completion is priced too", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 3000 };
  const server = await serve(() => ({ body: { choices: [{ message: { content: "ok" } }], usage } }));
  const options = { model: "xai:tiny", env: { XAI_BASE_URL: server.url }, prices: { input: 1, output: 4 } };
  expect((await run(options, questions(10))).summary.usage.cost_usd).toBe(0.09);
});

test("a model with no price stays unknown, and the total is marked incomplete", async () => {
  const server = await serve(billed({ input_tokens: 100_000, output_tokens: 0 }));
  const prices = { a: { input: 1, output: 1 }, "openai:b": { input: 10, output: 10 } };
  const { summary } = await run(
    { env: server.env, prices },
    ["a", "b", "c"].map((model) => question(1, {}, model)),
  );
  expect(summary.usage.by_model.map(({ cost_usd }) => cost_usd)).toEqual([0.1, 1, null]);
  expect(summary.usage).toMatchObject({ cost_usd: null, known_cost_usd: 1.1, cost_complete: false });
  expect(summary.warnings).toMatchObject([{ code: "cost_unknown", model: "openai:c" }]);
});

// Per million, claude-haiku-5-5 and gpt-6-luna list $0.10 in, $0.01 cache read, $0.125 cache write and $0.50 out.
test.each(["haiku", "gpt-6-luna"])("%s: cached tokens are priced once, at their own rates", async (model) => {
  const usage = { input_tokens: 10_000, cache_read_tokens: 6000, cache_write_tokens: 3000, output_tokens: 100 };
  const server = await serve(billed(usage));
  const { replies } = await run({ model, env: server.env }, questions(1));
  expect(replies[0].usage).toEqual(usage);
  expect(replies[0].cost_usd).toBeCloseTo((1000 * 0.1 + 6000 * 0.01 + 3000 * 0.125 + 100 * 0.5) / 1e6, 12);
});

test("a long request is priced at its tier", async () => {
  const server = await serve(billed({ input_tokens: 200_000, output_tokens: 0 }));
  expect((await run({ model: "haiku", env: server.env }, questions(1))).summary.usage.cost_usd).toBe(0.1);
});

test("missing token counts are unknown, not zero; a local model is free all the same", async () => {
  const server = await serve(billed(null));
  const hosted = await run({ env: server.env, prices: { input: 1, output: 1 } }, questions(1));
  expect(hosted.summary.usage).toMatchObject({ input_tokens: null, cost_usd: null });
  const local = await run({ model: "ollama:tiny", env: { OLLAMA_BASE_URL: server.url }, maxCost: 0 }, questions(1));
  expect(local.summary.usage).toMatchObject({ calls: 1, cost_usd: 0 });
});

test.each(Object.keys(builtInAliases))("the alias %s has a price", async (model) => {
  const { summary } = await run({ model, mode: "dry" }, questions(1));
  expect(summary.forecast.cost_usd.low).toBeGreaterThan(0);
});

test("a cap with an unknown price refuses to start, and says how to give one", async () => {
  const server = await serve();
  const options = { model: "gpt-6-luna", models: ["tiny"], env: server.env, maxCost: 1 };
  await expect(openRunner(options)).rejects.toThrow(/price: \{"openai:tiny"/);
});

test("the cap is never passed, is nearly used up, and counts across runs", async () => {
  const server = await serve(billed({ input_tokens: 100, output_tokens: 100 }), { latencyMs: 2 });
  // Each call costs $0.001, and could cost $0.002.
  const options = { env: server.env, journal: scratch(), prices: { input: 0, output: 10 } };
  const calls = questions(200, { max_tokens: 200 });
  const first = await run({ ...options, maxCost: 0.0505 }, calls);
  expect([first.summary.usage.cost_usd, first.summary.stopped.reason]).toEqual([0.049, "cap"]);
  expect(new Set(first.results)).toEqual(new Set(["ok", "[cap]"]));
  expect((await run({ ...options, maxCost: 0.0505 }, calls)).summary.usage.calls).toBe(0);
  expect((await run({ ...options, maxCost: 0.1005 }, calls)).summary.total_usage.cost_usd).toBe(0.099);
  expect(server.requests).toHaveLength(99);
});

test("a call waits for the money that calls under way give back", async () => {
  const server = await serve(billed({ input_tokens: 0, output_tokens: 1 }), { latencyMs: 40 });
  // The cap has room for one call at a time.
  const options = { env: server.env, prices: { input: 0, output: 10 }, maxCost: 0.015 };
  const { summary } = await run(options, questions(20, { max_tokens: 1000 }));
  expect([summary.progress.done, summary.unsettled_usd, server.stats.most_in_flight]).toEqual([20, 0, 1]);
});

test("a server that bills past the output limit is still held to the cap", async () => {
  const server = await serve(billed({ input_tokens: 1000, output_tokens: 2000 }), { latencyMs: 5 });
  const options = { env: server.env, journal: scratch(), prices: { input: 1, output: 4 }, maxCost: 0.05 };
  await run(options, questions(100));
  expect((await run(options, questions(100))).summary.total_usage.cost_usd).toBe(0.045);
});

test("an attempt that may have been billed counts as spent, and a plain error does not", async () => {
  const faults = [{ status: 500 }, { fault: "reset" }];
  const server = await serve(({ index }) => faults[index] ?? billed({ input_tokens: 0, output_tokens: 100 })());
  const options = { env: server.env, journal: scratch(), prices: { input: 0, output: 10 }, maxCost: 0.0035 };
  const calls = questions(5, { max_tokens: 100 });
  expect((await run(options, calls)).summary).toMatchObject({ unsettled_usd: 0.001, usage: { cost_usd: 0.002 } });
  expect((await run(options, calls)).summary).toMatchObject({ unsettled_usd: 0.001, usage: { calls: 0 } });
});

test("calls made before a price was given count against a later cap", async () => {
  const server = await serve(billed({ input_tokens: 0, output_tokens: 100 }));
  const options = { env: server.env, journal: scratch() };
  const calls = questions(10, { max_tokens: 100 });
  await run(options, calls.slice(0, 4));
  const { summary } = await run({ ...options, prices: { input: 0, output: 10 }, maxCost: 0.0055 }, calls);
  expect(summary.usage.calls).toBe(1);
});
