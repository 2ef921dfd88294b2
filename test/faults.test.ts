import { randomFor, range } from "@sondage/core";
import { startServer } from "@sondage/llm/testing";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "./cli.ts";
import { branchingSurvey, travelAnswer } from "./studies.ts";

const CONCURRENT = 16;
const KILLS = 3;
const FAULTS = [
  { fault: "reset" },
  { fault: "stall" },
  { fault: "stall-body" },
  { fault: "truncate" },
  { status: 200, error: { code: 502, message: "Upstream failed" } },
  { status: 429, headers: { "retry-after-ms": "20" } },
  { status: 500 },
];

test.each([
  ["openai:tiny", 1],
  ["anthropic:tiny", 2],
])("%s: faults and kills end in the rows of an undisturbed run", async (model, seed) => {
  const random = randomFor(["faults", seed]);
  const [calm, answered] = [await startServer(travelAnswer), []];
  let running: ReturnType<typeof start>;
  let untilKill = Number.POSITIVE_INFINITY;
  const stormy = await startServer((request) => {
    if (--untilKill === 0) running.child.kill("SIGKILL");
    if (random() < 0.15) return FAULTS[Math.floor(random() * FAULTS.length)];
    answered.push(request.text);
    return { text: travelAnswer(request), delayMs: 10 * random() };
  });
  onTestFinished(() => Promise.all([calm.close(), stormy.close()]));
  const { sondage, start, read, json } = scratch({ "study.json": branchingSurvey(model) });
  const command = `run study.json --out stormy --max-concurrent ${CONCURRENT}`;
  const env = { ...stormy.env, SONDAGE_TIMEOUT: "1" };

  expect((await sondage("run study.json --out calm", calm.env)).code).toBe(0);
  for (const _ of range(KILLS)) {
    untilKill = 5 + Math.floor(30 * random());
    running = start(command, env);
    expect((await running.done).code).toBeNull();
  }
  expect((await sondage(command, env)).code).toBe(0);

  expect(read("stormy/responses.csv")).toBe(read("calm/responses.csv"));
  const [disturbed, undisturbed] = [json("stormy/summary.json"), json("calm/summary.json")];
  expect([disturbed.estimates, disturbed.usage]).toEqual([undisturbed.estimates, undisturbed.usage]);
  expect(answered.length - calm.requests.length).toBeLessThanOrEqual(KILLS * CONCURRENT);
});
