import { existsSync } from "node:fs";
import { askUsable } from "@sondage/core";
import { expect, test } from "vitest";
import { question, questions, run, scratch, serve } from "../../test/support.ts";
import { openJournal, openRunner } from "../index.ts";

test.each(["openai:tiny", "anthropic:tiny"])("%s: a second run replays the first and sends nothing", async (model) => {
  const server = await serve(({ index }) => `reply ${index}`);
  const options = { model, env: server.env, journal: scratch() };
  const replicates = [1, 2, 3, 4, 5].map((replicate) => ({ ...question("same"), key: [1, replicate] }));
  const first = await run(options, replicates);
  const second = await run(options, replicates);
  expect(new Set(first.results).size).toBe(5);
  expect(second.replies).toEqual(first.replies);
  expect(server.requests).toHaveLength(5);
  expect(second.summary.progress).toMatchObject({ done: 0, replayed: 5 });
  expect([second.summary.usage.calls, second.summary.total_usage.calls]).toEqual([0, 5]);
});

test("an edited request alone is paid for again, and the same call asked twice at once is sent once", async () => {
  const server = await serve(({ prompt }) => prompt);
  const options = { env: server.env, journal: scratch() };
  await run(options, questions(3));
  const edited = question(1, { messages: [{ role: "user", content: "Reworded" }] });
  const { results } = await run(options, [question(0), edited, edited, question(2)]);
  expect(results).toEqual(["Question 0", "Reworded", "Reworded", "Question 2"]);
  expect(server.requests).toHaveLength(4);
});

test("the record equals the wire: no temperature, then 0", async () => {
  const server = await serve(() => "ok");
  const journal = openJournal();
  await run({ env: server.env, journal }, [question(1)]);
  await run({ env: server.env, journal, settings: { temperature: 0 } }, [question(1)]);
  expect(server.requests.map(({ body }) => ("temperature" in body ? body.temperature : "absent"))).toEqual([
    "absent",
    0,
  ]);
  const calls = [...journal.calls([1])];
  expect(calls.map(({ request }) => ("temperature" in request ? request.temperature : "absent")).sort()).toEqual([
    0,
    "absent",
  ]);
  expect(calls[0].hash).not.toBe(calls[1].hash);
});

test("the study's settings fill gaps, but its output limit wins", async () => {
  const server = await serve();
  const settings = { temperature: 0.8, top_p: 0.9, max_tokens: 77 };
  await run({ env: server.env, settings }, [question(1, { temperature: 0 })]);
  expect(server.requests[0].body).toMatchObject({ temperature: 0, top_p: 0.9, max_tokens: 77 });
});

test("offline, a run needs no key and parks what the journal lacks", async () => {
  const server = await serve(() => "ok");
  const journal = scratch();
  await run({ model: "tiny:1b", env: server.env, journal }, questions(1));
  const { results } = await run({ model: "tiny:1b", journal, mode: "offline" }, questions(2));
  expect(results).toEqual(["ok", "[offline]"]);
});

test("a dry run forecasts only the new calls, sends nothing and stores nothing", async () => {
  const server = await serve(() => "ok");
  const options = { env: server.env, journal: scratch(), prices: { input: 1, output: 4 } };
  await run({ ...options, mode: "dry" }, questions(2));
  expect(existsSync(options.journal)).toBe(false);
  await run(options, questions(2));
  const { results, summary } = await run({ ...options, mode: "dry" }, questions(5));
  expect(results.slice(0, 2)).toEqual(["ok", "ok"]);
  expect(summary.forecast).toMatchObject({
    calls: 3,
    requests: [2, 3, 4].map((id) => ({ request: question(id).request })),
  });
  const paid = (await run(options, questions(5))).summary.usage;
  expect(paid.calls).toBe(3);
  expect(paid.cost_usd).toBeLessThan(summary.forecast.cost_usd.high);
  expect(summary.forecast.cost_usd.low).toBeGreaterThan(0);
});

test("the call limit counts new calls only", async () => {
  const server = await serve(() => "ok");
  const options = { env: server.env, journal: scratch(), maxCalls: 3 };
  const first = await run(options, questions(5));
  expect(first.results).toEqual(["ok", "ok", "ok", "[limit]", "[limit]"]);
  expect(first.summary.stopped.reason).toBe("limit");
  expect((await run(options, questions(5))).summary.stopped).toBeNull();
});

test("after an interruption at 7 of 20 answers, only 13 are requested", async () => {
  const controller = new AbortController();
  const server = await serve(({ index }) => {
    if (index === 6) controller.abort();
    return "ok";
  });
  const options = { env: server.env, journal: scratch(), maxConcurrent: 1 };
  const first = await run({ ...options, signal: controller.signal }, questions(20));
  expect(first.results).toEqual([...Array(7).fill("ok"), ...Array(13).fill("[stopped]")]);
  expect(first.summary.stopped.reason).toBe("interrupted");
  expect((await run(options, questions(20))).summary.progress).toMatchObject({ replayed: 7, done: 13 });
  expect(server.requests).toHaveLength(20);
});

test("the demo model is journalled, free and labelled", async () => {
  const { summary, replies } = await run({ model: "demo", maxCost: 0 }, questions(3));
  expect(summary).toMatchObject({ simulated: true, stopped: null, usage: { calls: 3, cost_usd: 0 } });
  expect(replies[0]).toMatchObject({ provider: "demo", model: "demo" });
});

test("progress counts the calls that ask again, which no plan foresaw", async () => {
  const server = await serve(({ messages }) => (messages.length > 1 ? "usable" : "unusable"));
  const runner = await openRunner({ model: "openai:tiny", env: server.env });
  await askUsable(runner, question(1), (text) => (text === "usable" ? { value: text } : { problem: "Try again." }));
  expect((await runner.close()).progress).toMatchObject({ done: 2, asked_again: 1 });
});
