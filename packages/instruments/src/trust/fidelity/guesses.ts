import { range } from "@sondage/core";
import type { Shares } from "@sondage/stats";
import { grouped } from "../grouped.ts";
import { type Comparison, mixture } from "./comparison.ts";

/** A typical shape needs at least this many other items. */
const LEAST_OTHERS = 3;

export const uniformGuess = (options: number): number[] => range(options).map(() => 1 / options);

/**
 * For each item, the guess of someone who has not read it: the average human shares, by position, of the *other* items
 * of its kind and length. A scale with too few of its own length borrows all the other scales, stretched to fit.
 */
export function blindGuesses(items: readonly Comparison[]): (Shares | null)[] {
  const isScale = ({ scale, human }: Comparison): boolean => scale?.length === human.shares.length;
  const guesses = new Map<Comparison, Shares>();
  for (const alike of grouped(items, ({ scale, human }) => [scale, human.shares.length])) {
    const pool = alike.length <= LEAST_OTHERS && isScale(alike[0]!) ? items.filter(isScale) : alike;
    if (pool.length <= LEAST_OTHERS) continue;
    const shapes = pool.map((other) => stretched(other.human.shares, alike[0]!.human.shares.length));
    const typical = mixture(shapes, Array(pool.length).fill(1));
    for (const item of alike) guesses.set(item, mixture([typical, item.human.shares], [pool.length, -1]));
  }
  return items.map((item) => guesses.get(item) ?? null);
}

/** Treats the options as equal bins from 0 to 1, and counts them again in `length` bins. */
function stretched(shares: Shares, length: number): number[] {
  const scale = shares.length / length;
  const overlap = (bin: number, k: number) =>
    Math.max(0, Math.min((bin + 1) * scale, k + 1) - Math.max(bin * scale, k));
  return range(length).map((bin) => shares.reduce((sum, share, k) => sum + share * overlap(bin, k), 0));
}
