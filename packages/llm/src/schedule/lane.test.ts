import { range } from "@sondage/core";
import { expect, test } from "vitest";
import { simulate } from "../../test/simulate.ts";

const SEEDS = 5;
const median = (runs, figure) => runs.map((run) => run[figure]).sort((a, b) => a - b)[SEEDS >> 1];

function pace(server) {
  const runs = range(SEEDS).map((seed) => simulate(server, seed));
  expect(runs.map(({ answered }) => answered)).toEqual(Array(SEEDS).fill(server.calls ?? 2000));
  return Object.fromEntries(["timesIdeal", "refused", "mostInFlight"].map((figure) => [figure, median(runs, figure)]));
}

test.each([
  { limit: { perSecond: 100 }, errorShare: 0.05 },
  { limit: { perSecond: 100 }, errorShare: 0.05, jitterMs: 60 },
  { limit: { perSecond: 100 }, jitterMs: 150 },
  { limit: { perSecond: 100, burst: 20 } },
  { limit: { perSecond: 30 }, calls: 600, medianMs: 100 },
  { limit: { perSecond: 500 / 60, burst: 500 }, calls: 1000, medianMs: 800 },
  { limit: { perSecond: 100, burst: 6000, resource: "tokens" }, calls: 60 },
  { limit: { perSecond: 3000, burst: 180_000, resource: "tokens" }, calls: 1000, medianMs: 800 },
  { limit: { perSecond: 3000, burst: 180_000, resource: "tokens", counted: 0.3 }, calls: 3000, medianMs: 800 },
  { limit: { perSecond: 3000, burst: 180_000, resource: "tokens", counted: 1.3 }, calls: 1000, medianMs: 800 },
  { limit: { perSecond: 100 }, connectMs: 200 },
  // Room for reasoning that goes unused.
  { limit: { perSecond: 167, burst: 10_000, resource: "output_tokens", counted: 0.005 }, outputLimit: 2100 },
])("a stated allowance is used up and seldom passed: %j", (server) => {
  const { timesIdeal, refused } = pace(server);
  expect(timesIdeal).toBeLessThanOrEqual(1.15);
  expect(refused).toBeLessThanOrEqual(40);
});

test.each([100, 200, 400])("calls that overtake others, which take %i ms to connect, are not refused", (connectMs) => {
  const limit = { perSecond: 6000, burst: 12_000, resource: "tokens", counted: 0.7 };
  expect(pace({ limit, calls: 80, medianMs: 50, connectMs }).refused).toBe(0);
});

// Its headers look like those of a steady refill, so the end of each window is found by a few refusals.
test("an allowance that refills all at once costs a few refusals in each window", () => {
  const { timesIdeal, refused } = pace({ limit: { perSecond: 10, burst: 100, windowMs: 10_000 }, calls: 1000 });
  expect(timesIdeal).toBeLessThanOrEqual(1.15);
  expect(refused / 10).toBeLessThanOrEqual(8);
});

test.each([{ limit: { perSecond: 100, headers: false } }, { limit: { perSecond: 10, headers: false }, calls: 600 }])(
  "an allowance that is not stated is found from the refusals: %j",
  (server) => {
    const { timesIdeal, refused } = pace(server);
    expect(timesIdeal).toBeLessThanOrEqual(1.25);
    expect(refused).toBeLessThanOrEqual(50);
  },
);

test.each([1, 8])("a server with %i slots is kept busy and not flooded", (slots) => {
  const { timesIdeal, mostInFlight } = pace({ slots, calls: 200 * slots, medianMs: 200 });
  expect(timesIdeal).toBeLessThanOrEqual(1.1);
  expect(mostInFlight).toBeLessThanOrEqual(8 + 4 * slots);
});

test("a server that must first load its model is not flooded either", () => {
  expect(pace({ slots: 1, calls: 60, medianMs: 3000, loadMs: 30_000 }).mostInFlight).toBeLessThanOrEqual(12);
});

test("a server that keeps up is sent all that is allowed", () => {
  expect(pace({}).mostInFlight).toBe(512);
});
