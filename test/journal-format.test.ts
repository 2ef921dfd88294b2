import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "./cli.ts";

const journal = readFileSync(new URL("fixtures/format-1/run.sqlite", import.meta.url));

/** Five of the six personas drive, and they scored the claim about parking 1, 3, 1, 3 and 3. */
function expectResults({ status, counts, usage, estimates }) {
  const overall = (term, level) => estimates.find((row) => row.term === term && row.level === level && !row.group);
  expect({ status, counts, usage }).toMatchObject({
    status: "complete",
    counts: { valid: 17, skipped: 1, pending: 0 },
    usage: { calls: 17 },
  });
  expect(overall("way", "car").estimate).toBeCloseTo(5 / 6);
  expect(overall("parking", null).estimate).toBeCloseTo(11 / 5);
}

test.each([
  ["opens", "report old"],
  // This fails if a key, a draw, a request or its hash changes, any of which would make users pay again.
  ["replays with no new call", "run old --offline"],
])("a journal of format 1 %s", async (_, command) => {
  const { sondage } = scratch({ "old/run.sqlite": journal });
  const { stdout, stderr, code } = await sondage(`${command} --output-format json`);
  expect(code, stderr).toBe(0);
  expectResults(JSON.parse(stdout));
});
