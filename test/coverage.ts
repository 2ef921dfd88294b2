import { expect } from "vitest";
import { randomFor } from "../packages/core/src/index.ts";

const RUNS = 2000;

/**
 * Runs a seeded simulation, in which `study` returns `[estimate, truth]` pairs by name. Requires each 95% interval to
 * cover its truth in at least 93% of runs, and returns the rates. SHOW_COVERAGE=1 prints them.
 */
export function coverage(study) {
  const name = expect.getState().currentTestName;
  const hits = {};
  for (let run = 0; run < RUNS; run++) {
    for (const [what, [{ ci_low, ci_high }, truth]] of Object.entries(study(randomFor([name, run]), run))) {
      hits[what] = (hits[what] ?? 0) + Number(ci_low !== null && ci_low <= truth && truth <= ci_high);
    }
  }
  const rates = Object.fromEntries(Object.entries(hits).map(([what, count]) => [what, count / RUNS]));
  if (process.env.SHOW_COVERAGE) console.log(`${name}: ${JSON.stringify(rates)}`);
  for (const [what, rate] of Object.entries(rates)) expect(rate, what).toBeGreaterThanOrEqual(0.93);
  return rates;
}
