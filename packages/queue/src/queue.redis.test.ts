import { setTimeout as sleep } from "node:timers/promises";
import { range, settleAll } from "@sondage/core";
import { openRunner } from "@sondage/llm";
import { startServer } from "@sondage/llm/testing";
import { Redis } from "ioredis";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort, startRedis } from "../test/redis-server.mjs";
import { queueTransport, startWorker } from "./index.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

async function closing(opening) {
  const opened = await opening;
  onTestFinished(() => opened.close());
  return opened;
}

const echo = ({ prompt }) => ({ text: `Re: ${prompt}`, usage: { input_tokens: 10, output_tokens: 10 } });
const request = (id) => ({ kind: "chat", messages: [{ role: "user", content: `Q${id}` }], max_tokens: 10 });
const job = (id) => ({ id: `${id}`, provider: "openai", model: "tiny", request: request(id), cache_messages: 0 });
const echoes = (count) => range(count).map((id) => `Re: Q${id}`);

/** A worker in front of a provider of its own. */
async function hire({ url }, script = echo, options = {}, env = {}) {
  const server = await closing(startServer(script, options));
  const worker = await closing(startWorker({ url, env: { OPENAI_BASE_URL: server.url, ...env } }));
  return { ...server, worker };
}

/** A run with no key and no address of its own. */
async function ask({ url }, count, options = {}) {
  const transport = await closing(queueTransport({ url }));
  const runner = await closing(openRunner({ model: "openai:tiny", env: {}, transport, ...options }));
  const settled = await settleAll(runner, range(count), (id) => runner.ask({ key: [id], request: request(id) }));
  return { texts: settled.map((each) => each.value?.text), summary: await runner.close() };
}

test("two runs share the workers, and each call is made once", async () => {
  const redis = await closing(startRedis());
  const servers = [await hire(redis, echo, { latencyMs: 5 }), await hire(redis, echo, { latencyMs: 5 })];
  const runs = await Promise.all([ask(redis, 100), ask(redis, 60)]);
  expect(runs.map(({ texts }) => texts)).toEqual([echoes(100), echoes(60)]);
  const [first, second] = servers.map(({ stats }) => stats.received);
  expect([first + second, first > 0, second > 0]).toEqual([160, true, true]);
});

test("no key or address passes through Redis, even in a fault, and no job is left there", async () => {
  const redis = await closing(startRedis());
  const client = new Redis(redis.url);
  const monitor = await client.monitor();
  onTestFinished(() => [monitor.disconnect(), client.disconnect()]);
  let traffic = "";
  monitor.on("monitor", (_time, args) => (traffic += args.join(" ")));
  const faults = [{ fault: "reset" }, { status: 500, error: { message: "Saw the-secret-key." } }];
  const server = await hire(
    redis,
    (each) => faults[each.index] ?? echo(each),
    {},
    { OPENAI_API_KEY: "the-secret-key" },
  );
  expect((await ask(redis, 3)).texts).toEqual(echoes(3));
  expect(server.requests[0].headers.authorization).toBe("Bearer the-secret-key");
  await eventually(() => expect(traffic).toContain("Re: Q2"));
  expect(traffic).not.toContain("the-secret-key");
  expect(traffic).not.toContain(new URL(server.url).host);
  await eventually(async () => expect(await client.keys("*-*-*-*-*")).toEqual([]));
});

test("the spending cap and the limit on concurrency hold over all the workers", async () => {
  const redis = await closing(startRedis());
  const flight = { now: 0, most: 0 };
  async function slow(each) {
    flight.most = Math.max(flight.most, ++flight.now);
    await sleep(20);
    flight.now--;
    return echo(each);
  }
  const servers = [await hire(redis, slow), await hire(redis, slow), await hire(redis, slow)];
  const { summary } = await ask(redis, 100, { maxConcurrent: 2, maxCost: 0.0305, prices: { input: 0, output: 100 } });
  expect([summary.stopped.reason, summary.usage.cost_usd, flight.most]).toEqual(["cap", 0.03, 2]);
  expect(servers.reduce((sum, { stats }) => sum + stats.received, 0)).toBe(30);
});

test("workers that share a key keep to its rate limit together", async () => {
  const redis = await closing(startRedis());
  const server = await hire(redis, echo, { rateLimit: { perSecond: 50, burst: 20 }, latencyMs: 50 });
  for (const _ of range(2)) await closing(startWorker({ url: redis.url, env: { OPENAI_BASE_URL: server.url } }));
  expect((await ask(redis, 200)).texts).toEqual(echoes(200));
  expect(server.stats.rate_limited).toBeLessThan(20);
});

test("a worker whose server is down leaves the work to the others", async () => {
  const redis = await closing(startRedis());
  await (await hire(redis)).close();
  await hire(redis, echo, { latencyMs: 20, slots: 1 });
  const { texts, summary } = await ask(redis, 100);
  expect(texts).toEqual(echoes(100));
  expect(summary.progress.retries).toBeLessThan(50);
});

test("a worker's bad key stops the run, which names the worker", async () => {
  const redis = await closing(startRedis());
  const server = await hire(redis, echo, { key: "the-right-key" }, { OPENAI_API_KEY: "the-wrong-key" });
  const { stopped } = (await ask(redis, 20)).summary;
  expect([stopped.reason, server.stats.received]).toEqual(["auth", 1]);
  expect(stopped.message).toContain(`/${process.pid}: HTTP 401`);
});

test("a call that is called off, or whose run has gone, frees its worker", async () => {
  const redis = await closing(startRedis());
  const { stats } = await hire(redis, () => ({ fault: "stall" }));
  const transport = await closing(queueTransport(redis));
  const controllers = range(6).map(() => new AbortController());
  const sent = controllers.map(({ signal }, id) => transport.send(job(id), signal));
  await eventually(() => expect(stats.in_flight).toBe(2));
  controllers[0].abort();
  expect(await sent[0]).toMatchObject({ fault: { maybe_billed: true } });
  await eventually(() => expect([stats.received, stats.in_flight]).toEqual([3, 2]));
  await transport.close();
  await eventually(() => expect(stats.in_flight).toBe(0));
  await sleep(300);
  expect(stats.received).toBe(3);
});

test("a worker that is closed finishes its calls, and the run then says that it has no worker", async () => {
  const redis = await closing(startRedis());
  const server = await hire(redis, (each) => {
    if (each.index === 10) void server.worker.close();
    return { ...echo(each), delayMs: 20 };
  });
  const { texts, summary } = await ask(redis, 100, { retryDelayMs: 5 });
  expect(texts.filter(Boolean)).toHaveLength(server.stats.received);
  expect(summary.stopped).toMatchObject({ reason: "unavailable", message: expect.stringContaining("No worker") });
});

test("a worker on another database or for another provider does not count", async () => {
  const redis = await closing(startRedis());
  await hire({ url: `${redis.url}/1` });
  await hire(redis, echo, {}, { OPENAI_BASE_URL: "", VLLM_BASE_URL: `http://127.0.0.1:${await freePort()}` });
  await expect(ask(redis, 1)).rejects.toThrow(/No worker for openai .* sondage worker/);
  expect((await ask({ url: `${redis.url}/1` }, 1)).texts).toEqual(echoes(1));
});

test("a server that cannot be used is named, and its password is not", async () => {
  const { url } = await closing(startRedis(["--requirepass", "sesame"]));
  const refusal = (address) => queueTransport(address).catch((error) => `${error.name}: ${error.message}`);
  const wrong = await refusal({ url: url.replace("//", "//:barley@") });
  expect(wrong).toMatch(/^InputError: .*WRONGPASS/);
  expect(wrong).not.toContain("barley");
  expect(await refusal({ url })).toContain("SONDAGE_QUEUE_PASSWORD");
  expect(await refusal({ url: `${url}/99`, password: "sesame" })).toContain("out of range");
  expect(await refusal({ url: `redis://127.0.0.1:${await freePort()}` })).toContain("ECONNREFUSED");
  expect(await refusal({ url: url.replace("redis://", "") })).toContain("such as redis://");
  await closing(queueTransport({ url, password: "sesame" }));
});

test("a worker with nothing to serve says what to set", async () => {
  const { url } = await closing(startRedis());
  await expect(startWorker({ url, env: {} })).rejects.toThrow("no provider to serve");
  await expect(startWorker({ url, env: {}, providers: ["olama"] })).rejects.toThrow('Did you mean "ollama"?');
});
