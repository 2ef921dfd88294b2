import type { Attribute } from "../data/attributes.ts";
import type { Choices } from "../data/choices.ts";
import { blockWith } from "../design/blocks.ts";

/** Under independent draws, a pair expected this often is absent about once in 500 million. */
const CLEARLY_MISSING = 20;
/** Rows enough to show any restriction that matters, spread through the table. */
const SAMPLE = 50_000;

/** Warns of pairs of attributes whose levels seem to have been kept apart, although no design says so. */
export function undeclaredRestrictions(choices: Choices): string[] {
  const { attributes, blocks, outcome } = choices;
  const rows: number[] = [];
  const stride = Math.max(1, outcome.length / SAMPLE);
  for (let at = 0; at < outcome.length; at += stride) {
    // A fixed stride could fall in step with a design that repeats.
    const row = Math.min(outcome.length - 1, Math.floor(at + (stride - 1) * Math.abs(Math.sin(at))));
    if (!Number.isNaN(outcome[row])) rows.push(row);
  }
  return attributes.flatMap((a, i) =>
    attributes.slice(i + 1).flatMap((b, offset) => {
      const pair =
        blockWith(blocks, i).term === blockWith(blocks, i + 1 + offset).term ? undefined : absentPair(a, b, rows);
      if (!pair) return [];
      return `${a.name} "${pair[0]}" never appears with ${b.name} "${pair[1]}". If the design kept levels of these attributes apart, give its forbidden combinations: without them their AMCEs assume that the two do not interact.`;
    }),
  );
}

function absentPair(a: Attribute, b: Attribute, rows: number[]): [string, string] | undefined {
  const both = new Int32Array(a.size * b.size);
  const inA = new Int32Array(a.size);
  const inB = new Int32Array(b.size);
  for (const row of rows) {
    both[a.codes[row]! * b.size + b.codes[row]!]!++;
    inA[a.codes[row]!]!++;
    inB[b.codes[row]!]!++;
  }
  const expected = (cell: number) => (inA[Math.floor(cell / b.size)]! * inB[cell % b.size]!) / rows.length;
  const cell = both.findIndex((count, index) => count === 0 && expected(index) >= CLEARLY_MISSING);
  return cell < 0 ? undefined : [a.levels[Math.floor(cell / b.size)]!, b.levels[cell % b.size]!];
}
