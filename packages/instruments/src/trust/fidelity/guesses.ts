import { range } from "@sondage/core";
import type { Shares } from "@sondage/stats";
import { type Comparison, mixture } from "./comparison.ts";

/** A typical shape needs at least this many other items. */
const LEAST_OTHERS = 3;

export const uniformGuess = (options: number): number[] => range(options).map(() => 1 / options);

/**
 * For each item, the guess of someone who has not read it: the average human shares, by position, of the *other* items
 * of its kind and length. A scale with too few of its own length borrows all the other scales, stretched to fit.
 */
export function blindGuesses(items: readonly Comparison[]): (Shares | null)[] {
  const pools = new Map<string, { size: number; shares: Shares }>();

  function poolFor(length: number, ordered: boolean) {
    const kind = items.filter((other) => other.ordered === ordered);
    const alike = kind.filter((other) => other.human.shares.length === length);
    const shapes = (ordered && alike.length <= LEAST_OTHERS ? kind : alike).map((other) =>
      stretched(other.human.shares, length),
    );
    return { size: shapes.length, shares: mixture(shapes, Array(shapes.length).fill(1)) };
  }

  return items.map(({ ordered, human }) => {
    const key = `${ordered} ${human.shares.length}`;
    if (!pools.has(key)) pools.set(key, poolFor(human.shares.length, ordered));
    const { size, shares } = pools.get(key)!;
    return size > LEAST_OTHERS ? mixture([shares, human.shares], [size, -1]) : null;
  });
}

/** Treats the options as equal bins from 0 to 1, and counts them again in `length` bins. */
function stretched(shares: Shares, length: number): number[] {
  const scale = shares.length / length;
  const overlap = (bin: number, k: number) =>
    Math.max(0, Math.min((bin + 1) * scale, k + 1) - Math.max(bin * scale, k));
  return range(length).map((bin) => shares.reduce((sum, share, k) => sum + share * overlap(bin, k), 0));
}
