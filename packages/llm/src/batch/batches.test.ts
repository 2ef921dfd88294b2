import { describe, expect, test } from "vitest";
import { question, questions, run, scratch, serve } from "../../test/support.ts";
import { checkBatches, openRunner } from "../index.ts";

const echo = ({ prompt }) => ({ text: prompt, usage: { input_tokens: 1000, output_tokens: 10 } });
const answers = (count) => questions(count).map(({ request }) => request.messages[0].content);

describe.each(["openai", "anthropic", "groq"])("%s", (provider) => {
  async function setUp(script = echo, serverOptions = {}) {
    const server = await serve(script, { manualBatches: true, ...serverOptions });
    const env = { ...server.env, GROQ_BASE_URL: server.url };
    const prices = { input: 1, output: 4 };
    return { server, options: { model: `${provider}:tiny`, env, prices, journal: scratch(), mode: "batch" } };
  }

  test("a batch gives the replies of a live run at half the price, and is submitted once", async () => {
    const { server, options } = await setUp();
    const first = await run(options, questions(5));
    expect(first.results).toEqual(Array(5).fill("[batch]"));
    expect(first.summary.batches).toMatchObject([{ id: "batch_1", calls: 5, ended: false }]);
    for (const mode of ["batch", "live", "offline", "dry"]) {
      expect((await run({ ...options, mode }, questions(5))).results).toEqual(first.results);
    }
    await server.batches[0].end();
    const fetched = await run(options, questions(5));
    expect([server.batches.length, server.stats.received, fetched.summary.batches]).toEqual([1, 0, []]);
    const live = await run({ ...options, mode: "live", journal: undefined }, questions(5));
    expect(fetched.replies).toEqual(live.replies.map((reply) => ({ ...reply, cost_usd: reply.cost_usd / 2 })));
    expect(fetched.summary.usage.cost_usd).toBe(0.0026);
  });

  test("an expired batch keeps what it answered, and only the rest is asked again", async () => {
    const { server, options } = await setUp();
    await run(options, questions(5));
    await server.batches[0].end("expired", 3);
    const { results, summary } = await run(options, questions(5));
    expect(results).toEqual([...answers(3), "[batch]", "[batch]"]);
    expect(summary.warnings[0].message).toContain("3 of 5");
    expect(server.batches[1].requests).toHaveLength(2);
  });

  test("a batch whose confirmation was lost is found and not submitted again", async () => {
    const spoil = (method, path) => (method === "POST" && path.endsWith("/batches") ? { fault: "reset" } : undefined);
    const { server, options } = await setUp(echo, { spoil });
    // Another study's batch of the same size, which must not be taken for ours.
    await run({ ...options, journal: scratch() }, questions(4, { temperature: 1 }));
    await server.batches[0].end();
    expect((await run(options, questions(4))).summary.batches).toMatchObject([{ id: null, status: "unconfirmed" }]);
    await run(options, questions(4));
    await server.batches[1].end();
    expect((await run(options, questions(4))).results).toEqual(answers(4));
    expect(server.batches).toHaveLength(2);
  });

  test("a batch that never arrived is submitted by the next run", async () => {
    let lose = true;
    const spoil = (method, path) => {
      if (!lose || method !== "POST" || !path.endsWith("/batches")) return undefined;
      lose = false;
      server.batches.pop();
      return { status: 502 };
    };
    const { server, options } = await setUp(echo, { spoil });
    await run(options, questions(2));
    expect((await run(options, questions(2))).summary.batches).toMatchObject([{ id: "batch_1", calls: 2 }]);
  });

  test("results that are cut off in mid-download are fetched again, and counted once", async () => {
    let cuts = 1;
    const spoil = (_, path) => (/results|content/.test(path) && cuts-- > 0 ? { fault: "truncate" } : undefined);
    const { server, options } = await setUp(echo, { spoil });
    await run(options, questions(5));
    await server.batches[0].end();
    expect((await run(options, questions(5))).summary.batches).toHaveLength(1);
    const { results, summary } = await run(options, questions(5));
    expect([results, summary.total_usage.calls, server.batches.length]).toEqual([answers(5), 5, 1]);
    expect(summary.warnings).toEqual([]);
  });

  test("checking stores results at the study's price, and cancelling frees the calls", async () => {
    const { server, options } = await setUp();
    const { env, journal } = options;
    await run(options, questions(2));
    await run(options, questions(3));
    await server.batches[0].end();
    expect((await checkBatches(journal, { env })).batches.map(({ ended }) => ended)).toEqual([true, false]);
    expect((await checkBatches(journal, { env, cancel: true })).batches).toMatchObject([
      { id: "batch_2", ended: true },
    ]);
    const { results, summary } = await run({ ...options, mode: "offline" }, questions(3));
    expect([results, summary.total_usage.cost_usd]).toEqual([[...answers(2), "[offline]"], 0.00104]);
  });

  test("a setting that a batch rejects is left out of the next wave, with a warning", async () => {
    const error = { type: "invalid_request_error", message: "temperature is not supported" };
    const script = (request) => ("temperature" in request.body ? { status: 400, error } : echo(request));
    const { options } = await setUp(script, { manualBatches: false });
    const wave = () => run({ ...options, settings: { temperature: 0.5 } }, questions(2));
    await wave();
    await wave();
    const { results, summary } = await wave();
    expect(results).toEqual(answers(2));
    expect(summary.warnings).toMatchObject([{ code: "setting_dropped", setting: "temperature", calls: 2 }]);
  });

  test("the cap counts the batches that are out", async () => {
    const { server, options } = await setUp();
    const calls = questions(10, { max_tokens: 1000 });
    const capped = { ...options, maxCost: 0.007 };
    expect((await run(capped, calls)).summary).toMatchObject({ stopped: { reason: "cap" }, batches: [{ calls: 3 }] });
    await run(capped, calls);
    expect(server.batches).toHaveLength(1);
  });
});

test("a wave is split at the provider's limits on calls and bytes", async () => {
  const server = await serve(echo, { manualBatches: true });
  const providers = { lab: { base_url: server.url, batch: { calls: 4, bytes: 6000 } } };
  const long = question("long", { messages: [{ role: "user", content: "é".repeat(2300) }] });
  await run({ model: "lab:tiny", providers, mode: "batch" }, [...questions(10), long]);
  expect(server.batches.map(({ requests }) => requests.length)).toEqual([4, 4, 2, 1]);
});

test("a study of two steps goes in two waves", async () => {
  const server = await serve(({ prompt }) => `${prompt}!`);
  const options = { model: "openai:tiny", env: server.env, journal: scratch(), mode: "batch" };
  async function study() {
    const runner = await openRunner(options);
    const second = (content) => runner.ask(question(2, { messages: [{ role: "user", content }] }));
    const result = await runner
      .ask(question(1))
      .then(({ text }) => second(text))
      .then(
        ({ text }) => text,
        ({ reason }) => reason,
      );
    await runner.close();
    return result;
  }
  expect([await study(), await study(), await study()]).toEqual(["batch", "batch", "Question 1!!"]);
});

test("a batch that fails as a whole stops the run with its reason, and is not resubmitted unseen", async () => {
  const server = await serve(echo, { manualBatches: true });
  const options = { env: server.env, journal: scratch(), mode: "batch" };
  await run(options, questions(2));
  await server.batches[0].end("failed");
  expect((await run(options, questions(2))).summary.stopped.message).toContain("A scripted failure.");
  expect(server.batches).toHaveLength(1);
});

test("an interrupted run submits nothing, and leaves nothing parked", async () => {
  const server = await serve(echo);
  const controller = new AbortController();
  const options = { model: "openai:tiny", env: server.env, journal: scratch(), mode: "batch" };
  const runner = await openRunner({ ...options, signal: controller.signal });
  await expect(runner.ask(question(0))).rejects.toMatchObject({ reason: "batch" });
  controller.abort();
  await runner.close();
  expect(server.batches).toEqual([]);
  expect((await run({ ...options, mode: "live" }, questions(1))).results).toEqual(answers(1));
});

test("a provider with no batch API refuses the start", async () => {
  const server = await serve();
  const options = { model: "ollama:tiny", env: { OLLAMA_BASE_URL: server.url }, mode: "batch" };
  await expect(openRunner(options)).rejects.toThrow("Run without --batch");
});
