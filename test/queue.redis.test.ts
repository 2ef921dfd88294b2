import { EventEmitter, once } from "node:events";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../packages/queue/test/redis-server.mjs";
import { scratch } from "./cli.ts";
import { branchingSurvey, travelAnswer } from "./studies.ts";

const CONCURRENT = 8;
const MID_RUN = 40;

/** Two workers and a run, each a process. Only the workers know where the provider is. */
async function setUp({ redisFlags = [] } = {}) {
  const redis = await startRedis(redisFlags);
  const milestones = new EventEmitter();
  const midRun = once(milestones, "mid-run");
  const calm = await startServer(travelAnswer);
  const server = await startServer(
    (request) => {
      if (request.index === MID_RUN) milestones.emit("mid-run");
      return travelAnswer(request);
    },
    { latencyMs: 40 },
  );
  onTestFinished(() => Promise.all([redis.close(), calm.close(), server.close()]));
  const { start, sondage, read, json } = scratch({ "study.json": branchingSurvey("openai:tiny") });
  const workers = [1, 2].map(() => start(`worker --queue ${redis.url}`, server.env));
  await Promise.all(workers.map(({ child }) => once(child.stderr, "readable")));
  expect((await sondage("run study.json --out local", calm.env)).code).toBe(0);
  return {
    ...{ redis, workers, midRun },
    run: () => start(`run study.json --out queued --queue ${redis.url} --max-concurrent ${CONCURRENT}`),
    /** Returns how many calls were repeated. */
    expectLocalResults() {
      expect(read("queued/responses.csv")).toBe(read("local/responses.csv"));
      expect(json("queued/summary.json")).toEqual(json("local/summary.json"));
      return server.stats.received - calm.stats.received;
    },
  };
}

test("killing a worker repeats only the calls that it had in hand", async () => {
  const { run, workers, midRun, expectLocalResults } = await setUp();
  const running = run();
  await midRun;
  workers[0].child.kill("SIGKILL");
  expect(await running.done).toMatchObject({ code: 0 });
  expect(expectLocalResults()).toBeLessThanOrEqual(CONCURRENT);
});

test("a worker that is told to stop repeats nothing", async () => {
  const { run, workers, midRun, expectLocalResults } = await setUp();
  const running = run();
  await midRun;
  workers[0].child.kill("SIGTERM");
  expect(await workers[0].done).toMatchObject({ code: 0, stdout: expect.stringContaining("Calls answered") });
  expect(await running.done).toMatchObject({ code: 0 });
  expect(expectLocalResults()).toBe(0);
});

test("killing the coordinator repeats only the calls in flight", async () => {
  const { run, midRun, expectLocalResults } = await setUp();
  const doomed = run();
  await midRun;
  doomed.child.kill("SIGKILL");
  await doomed.done;
  expect(await run().done).toMatchObject({ code: 0 });
  expect(expectLocalResults()).toBeLessThanOrEqual(CONCURRENT);
});

test.each([
  ["empty", []],
  ["with its jobs restored from disk", ["--appendonly", "yes", "--appendfsync", "always"]],
])("Redis restarting %s repeats only the calls in flight", async (_, redisFlags) => {
  const { run, redis, midRun, expectLocalResults } = await setUp({ redisFlags });
  const running = run();
  await midRun;
  await redis.kill();
  await sleep(1000);
  await redis.start();
  expect(await running.done).toMatchObject({ code: 0 });
  expect(expectLocalResults()).toBeLessThanOrEqual(CONCURRENT);
});

test("a run with no worker says so", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const { sondage } = scratch({ "study.json": branchingSurvey("openai:tiny") });
  const { code, stderr } = await sondage(`run study.json --queue ${redis.url}`);
  expect([code, stderr]).toEqual([1, expect.stringContaining("No worker for openai")]);
});

test.each(["conjoint", "materials", "focus-group"])("a %s study gives the tables of a local run", async (kind) => {
  const [redis, server] = [await startRedis(), await startServer()];
  onTestFinished(() => Promise.all([redis.close(), server.close()]));
  const { start, sondage, read, path } = scratch();
  await once(start(`worker --queue ${redis.url}`, server.env).child.stderr, "readable");
  await sondage(`init ${kind}`);
  const command = "run study.yaml --model openai:tiny --seed 110";
  const local = await sondage(`${command} --out local`, server.env);
  const calls = server.stats.received;
  const queued = await sondage(`${command} --out queued --queue ${redis.url}`);
  expect([queued.code, server.stats.received]).toEqual([local.code, 2 * calls]);
  expect(calls).toBeGreaterThan(10);
  for (const name of readdirSync(path("local")).filter((each) => /\.(csv|json)$/.test(each))) {
    expect(read(`queued/${name}`), name).toBe(read(`local/${name}`));
  }
});
