import { normalDraw, randomFor } from "@sondage/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { questions, run, serve } from "../../test/support.ts";

const allOk = ({ results }) => results.every((text) => text === "ok");

function logNormal(medianMs) {
  const random = randomFor([110]);
  return () => medianMs * Math.exp(0.5 * normalDraw(random));
}

/** Stops the clock of runner and server while their process is at work, so that a busy machine delays no call. */
function countOnlyIdleTime() {
  const clock = vi.spyOn(performance, "now").mockImplementation(() => performance.nodeTiming.idleTime);
  onTestFinished(() => clock.mockRestore());
}

test("a server that answers one request at a time is not flooded", async () => {
  // A pause of this process counts as time on the network, and rightly widens the window. Slow replies dwarf it.
  const server = await serve(() => "ok", { slots: 1, latencyMs: 400 });
  expect(allOk(await run({ env: server.env }, questions(30)))).toBe(true);
  expect(server.stats.received).toBe(30);
  expect(server.stats.most_in_flight).toBeLessThanOrEqual(12);
});

test("the limit on concurrency holds over all models, through retries", async () => {
  const server = await serve(({ index }) => (index % 7 === 3 ? { status: 500 } : "ok"), { latencyMs: 10 });
  const calls = [...questions(40), ...questions(40, {}, "anthropic:tiny")];
  expect(allOk(await run({ env: server.env, maxConcurrent: 3 }, calls))).toBe(true);
  expect(server.stats.most_in_flight).toBe(3);
});

test.each([
  ["openai:tiny", { perSecond: 20, burst: 40 }],
  ["anthropic:tiny", { perSecond: 20, burst: 40 }],
  ["openai:tiny", { perSecond: 500, burst: 1000, resource: "tokens" }],
])("%s: a stated allowance is kept to: %j", async (model, rateLimit) => {
  countOnlyIdleTime();
  const server = await serve(() => "ok", { rateLimit, latencyMs: logNormal(50) });
  expect(allOk(await run({ model, env: server.env }, questions(80)))).toBe(true);
  expect(server.stats.rate_limited).toBeLessThanOrEqual(5);
});

test("an allowance that is not stated loses no call", async () => {
  const server = await serve(() => "ok", { rateLimit: { perSecond: 100, headers: false }, latencyMs: logNormal(50) });
  expect(allOk(await run({ env: server.env }, questions(350)))).toBe(true);
});

test("a call waits as long as the server asks", async () => {
  const times = [];
  const server = await serve(() =>
    times.push(performance.now()) === 1 ? { status: 429, headers: { "retry-after": "0.3" } } : "ok",
  );
  await run({ env: server.env }, questions(3));
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(295);
});
