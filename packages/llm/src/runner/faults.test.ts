import { randomFor } from "@sondage/core";
import { expect, test } from "vitest";
import { question, questions, run, scratch, serve } from "../../test/support.ts";
import { openJournal } from "../index.ts";

const failing = (status, error) => ({ status, error });
const tally = (results) =>
  Object.fromEntries([...new Set(results)].map((r) => [r, results.filter((x) => x === r).length]));

test.each([
  ["auth", failing(401, { message: "Incorrect API key provided" })],
  [
    "auth",
    { status: 400, body: [{ error: { code: 400, message: "API key not valid. Please pass a valid API key." } }] },
  ],
  ["model", failing(404, { code: "model_not_found", message: "The model `tiny` does not exist" })],
  ["billing", failing(429, { type: "insufficient_quota", message: "You exceeded your current quota" })],
  ["billing", failing(429, { message: "Limit", details: { error_code: "enforced_spend_limit_reached" } })],
  ["billing", failing(400, { message: "You have reached your specified API usage limits." })],
  ["billing", failing(429, { message: "Rate limit reached on tokens per day (TPD)" })],
  ["billing", failing(413, { message: "Request too large for model `tiny` on tokens per minute (TPM): Limit 6000" })],
  ["billing", failing(402, { message: "Insufficient credits" })],
  ["billing", { status: 429, headers: { "retry-after": "7200" } }],
])("%s: %j fails once and not 200 times, and is not stored", async (reason, fault) => {
  let broken = true;
  const server = await serve(() => (broken ? fault : "ok"));
  const options = { env: server.env, journal: scratch() };
  const { results, summary } = await run(options, questions(200));
  expect([server.requests.length, summary.stopped.reason]).toEqual([1, reason]);
  expect(tally(results)).toEqual({ "[failed]": 1, "[stopped]": 199 });
  broken = false;
  expect(tally((await run(options, questions(3))).results)).toEqual({ ok: 3 });
});

test.each([
  [7, failing(500)],
  [3, failing(400, { message: "Something that no provider has said before" })],
])("a server that only fails gets %i probes", async (probes, fault) => {
  const server = await serve(() => fault);
  const { summary } = await run({ env: server.env }, questions(100));
  expect([server.requests.length, summary.stopped.reason, summary.total_usage.calls]).toEqual([
    probes,
    "unavailable",
    0,
  ]);
});

test("a server that is not there is named, and another model goes on", async () => {
  const [gone, server] = [await serve(), await serve(() => "ok")];
  await gone.close();
  const env = { OPENAI_BASE_URL: gone.url, ANTHROPIC_BASE_URL: server.url };
  const { results, summary } = await run({ env }, [question(0), ...questions(20, {}, "anthropic:tiny")]);
  expect(tally(results)).toEqual({ "[failed]": 1, ok: 20 });
  expect(summary.stopped.message).toContain(`Cannot reach ${gone.url}`);
});

test("one call that always fails is not taken for a bad server, even as the first", async () => {
  const server = await serve(({ prompt }) => (prompt === "Question 0" ? failing(500) : "ok"));
  const { results, summary } = await run({ env: server.env }, questions(30));
  expect([tally(results), summary.stopped]).toEqual([{ "[failed]": 1, ok: 29 }, null]);
});

test.each([
  failing(400, { message: "This model's maximum context length is 4096 tokens." }),
  failing(400, { code: "content_filter", message: "The response was filtered." }),
  failing(400, { message: "Something that no provider has said before" }),
])("a refusal of one request is final: %j", async (fault) => {
  const server = await serve(({ prompt }) => (prompt === "Question 0" ? fault : "ok"));
  const options = { env: server.env, journal: scratch() };
  const { replies } = await run(options, questions(5));
  expect(replies.map(({ finish }) => finish)).toEqual(["rejected", "stop", "stop", "stop", "stop"]);
  const { progress, warnings } = (await run(options, questions(5))).summary;
  expect(progress.replayed).toBe(5);
  expect(warnings[0]).toMatchObject({ calls: 1, message: expect.stringContaining(fault.error.message) });
});

test("a refusal that comes to every call in mid-run is not stored as each call's answer", async () => {
  const server = await serve(({ index }) => (index < 5 ? "ok" : failing(400, { message: "Something new" })));
  const { summary } = await run({ env: server.env, maxConcurrent: 2, retryDelayMs: 50 }, questions(200));
  expect([summary.stopped.reason, summary.progress.done]).toEqual(["unavailable", 5]);
});

test("a refusal that comes once, for no known reason, is not final", async () => {
  const server = await serve(({ index }) => (index === 5 ? failing(400, { message: "Something new" }) : "ok"));
  expect(tally((await run({ env: server.env }, questions(20))).results)).toEqual({ ok: 20 });
});

test("a rate limit that never lifts ends the run", async () => {
  const server = await serve(({ index }) => (index < 5 ? "ok" : failing(429, { message: `Slow down, ${index}` })));
  const { summary } = await run({ env: server.env }, questions(200));
  expect(summary.stopped.reason).toBe("unavailable");
  expect(summary.warnings.filter(({ code }) => code === "calls_failed")).toHaveLength(1);
  expect(server.requests.length).toBeLessThan(80);
});

test("an outage in mid-run is waited out with one call at a time", async () => {
  const server = await serve(({ index }) => (index >= 20 && index < 34 ? failing(502) : "ok"));
  const { results } = await run({ env: server.env, maxConcurrent: 4 }, questions(100));
  expect(tally(results)).toEqual({ ok: 100 });
});

const FAULTS = [
  { fault: "reset" },
  { fault: "stall" },
  { fault: "stall-body" },
  { fault: "truncate" },
  { status: 200, error: { code: 502, message: "Upstream failed" } },
  { body: { choices: [{ finish_reason: "error", message: { content: "half an ans" } }] } },
  { body: "<html>Bad gateway</html>" },
  { body: { choices: [null], content: [null] } },
  { status: 429, headers: { "retry-after-ms": "5" } },
  failing(500),
  failing(529),
];

test.each(["openai:tiny", "anthropic:tiny"])("%s: every passing fault ends in the right reply", async (model) => {
  const tries = new Map();
  const server = await serve(({ prompt }) => {
    tries.set(prompt, (tries.get(prompt) ?? 0) + 1);
    const random = randomFor([prompt, tries.get(prompt)]);
    return random() < 0.25 ? FAULTS[Math.floor(random() * FAULTS.length)] : prompt;
  });
  const { results, summary } = await run({ model, env: server.env, timeoutMs: 500 }, questions(200));
  expect(results).toEqual(questions(200).map(({ request }) => request.messages[0].content));
  expect(summary.progress.retries).toBeGreaterThan(40);
});

test("a full disk stops the spending, and the next run finishes", async () => {
  const server = await serve(({ prompt }) => prompt.padEnd(2000));
  const path = scratch();
  const journal = openJournal(path);
  journal.store.exec("PRAGMA max_page_count = 30");
  const full = await run({ env: server.env, journal, maxConcurrent: 4 }, questions(200));
  journal.close();
  expect(full.summary.stopped).toMatchObject({ reason: "storage", message: expect.stringContaining("disk") });
  expect(server.requests.length).toBeLessThan(60);
  const { results } = await run({ env: server.env, journal: path }, questions(200));
  expect(results.map((text) => text.trim())).toEqual(questions(200).map(({ request }) => request.messages[0].content));
  expect(server.requests.length).toBeLessThanOrEqual(200 + 8);
});

test("a transport of the caller's own gets plain jobs, with no key, and the runner still retries", async () => {
  const jobs = [];
  const transport = {
    async send(job) {
      jobs.push(JSON.parse(JSON.stringify(job)));
      if (jobs.length === 1) return { fault: { kind: "network", message: "A worker died." } };
      return { answer: { text: "ok", finish: "stop", usage: { input_tokens: 1, output_tokens: 1 } } };
    },
  };
  const { results } = await run({ model: "openai:tiny", transport }, questions(1));
  expect(results).toEqual(["ok"]);
  const job = { id: jobs[0].id, provider: "openai", model: "tiny", request: question(0).request, cache_messages: 0 };
  expect(jobs).toEqual([job, job]);
});
