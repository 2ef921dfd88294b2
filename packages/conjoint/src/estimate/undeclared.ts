import { randomFor } from "@sondage/core";
import { countCodes, crossed, type Factor } from "@sondage/stats";
import type { Choices } from "../data/choices.ts";
import { blockWith } from "../design/blocks.ts";

/** Under independent draws, a pair expected this often is absent about once in 500 million. */
const CLEARLY_MISSING = 20;
/** Rows enough to show any restriction that matters. */
const SAMPLE = 20_000;

/** Warns of pairs of attributes whose levels seem to have been kept apart, although no design says so. */
export function undeclaredRestrictions({ attributes, blocks, outcome }: Choices): string[] {
  const random = randomFor(["restrictions"]);
  const stride = Math.max(1, outcome.length / SAMPLE);
  const rows = new Int32Array(Math.min(outcome.length, SAMPLE))
    .map((_, index) => (index + random()) * stride)
    .filter((row) => !Number.isNaN(outcome[row]));
  const sampled = attributes.map((attribute, index) => {
    const codes = valuesAt(attribute.codes, rows);
    return {
      ...attribute,
      codes,
      counts: countsOf({ codes, size: attribute.size }),
      block: blockWith(blocks, index).term,
    };
  });

  return sampled.flatMap((a, index) =>
    sampled.slice(index + 1).flatMap((b) => {
      if (a.block === b.block) return [];
      const expected = (cell: number) =>
        (a.counts[Math.floor(cell / b.size)]! * b.counts[cell % b.size]!) / rows.length;
      const cell = countsOf(crossed(a, b)).findIndex((count, cell) => count === 0 && expected(cell) >= CLEARLY_MISSING);
      if (cell < 0) return [];
      return (
        `${a.name} "${a.levels[Math.floor(cell / b.size)]}" never appears with ${b.name} "${b.levels[cell % b.size]}". ` +
        "If the design kept levels apart, give its forbidden combinations: without them, the AMCEs assume that these " +
        "two attributes do not interact."
      );
    }),
  );
}

const countsOf = ({ codes, size }: Factor): Int32Array => countCodes(codes, size);

function valuesAt(codes: Int32Array, rows: Int32Array): Int32Array {
  const values = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) values[i] = codes[rows[i]!]!;
  return values;
}
