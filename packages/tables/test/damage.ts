import { isInputError } from "@sondage/core";
import fc from "fast-check";
import { expect } from "vitest";
import { parseTable } from "../src/index.ts";

const MOST_CPU_SECONDS = 3;
const MOST_GROWTH_MB = 500;

/** The table, or else the refusal, after checking that either came cheaply. */
async function attempt(bytes, name) {
  const [cpu, peak] = [process.cpuUsage(), process.resourceUsage().maxRSS];
  const result = await parseTable(bytes, name).catch((error) => {
    if (!isInputError(error)) throw error;
    expect(error.message).toContain(name);
    return error;
  });
  expect(process.cpuUsage(cpu).user / 1e6).toBeLessThan(MOST_CPU_SECONDS);
  expect((process.resourceUsage().maxRSS - peak) / 1024).toBeLessThan(MOST_GROWTH_MB);
  return result;
}

/** A file that is cut short is always refused. An altered one may be another valid file, but never crashes the reader. */
export async function expectOnlyClearRefusals(bytes, name, numRuns) {
  await parseTable(bytes, name);
  const position = fc.noBias(fc.nat(bytes.length - 1));
  const truncated = fc.asyncProperty(position, async (length) => {
    expect(await attempt(bytes.subarray(0, length), name)).toBeInstanceOf(Error);
  });
  await fc.assert(truncated, { seed: 1, numRuns, endOnFailure: true });

  const patch = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 4 }),
    fc.constantFrom([255, 255, 255, 127], [0, 0, 0, 0]),
  );
  const altered = fc.asyncProperty(
    fc.array(fc.tuple(position, patch), { minLength: 1, maxLength: 3 }),
    async (patches) => {
      const copy = Buffer.from(bytes);
      for (const [at, values] of patches) copy.set(values.slice(0, copy.length - at), at);
      await attempt(copy, name);
    },
  );
  await fc.assert(altered, { seed: 2, numRuns, endOnFailure: true });
}
