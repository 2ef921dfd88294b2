import { apportion, type Random, range, shuffled } from "@sondage/core";

/** Draws an index in proportion to its weight, by bisection. */
function picker(weights: readonly number[]): (random: Random) => number {
  let total = 0;
  const cumulative = weights.map((weight) => (total += weight));
  return (random) => {
    const point = random() * total;
    let [low, high] = [0, cumulative.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (cumulative[middle]! > point) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

/** `n` independent indices, in proportion to the weights. A larger `n` starts with the same ones. */
export function drawWithReplacement(weights: readonly number[], n: number, random: Random): number[] {
  const pick = picker(weights);
  return Array.from({ length: n }, () => pick(random));
}

/** `n` indices below `size`, none twice until all are used. A larger `n` starts with the same ones. */
export function drawInRounds(size: number, n: number, random: Random): number[] {
  const rounds = Array.from({ length: Math.ceil(n / size) }, () => shuffled(range(size), random));
  return rounds.flat().slice(0, n);
}

/**
 * `n` indices whose counts meet the shares exactly, in random order. They are drawn independently and then the surplus
 * is moved, so a larger `n` changes only a few of the earlier ones.
 */
export function drawQuotas(shares: readonly number[], n: number, random: Random): number[] {
  const tieOrder = shuffled(range(shares.length), random);
  const pick = picker(shares);
  const draws = range(n).map((position) => ({ position, level: pick(random), seniority: random() }));

  const quotas = apportion(
    tieOrder.map((level) => shares[level]!),
    n,
  );
  const open = new Map(tieOrder.map((level, place) => [level, quotas[place]!]));
  const levels = new Array<number>(n);
  const surplus: number[] = [];
  for (const { position, level } of draws.sort((a, b) => a.seniority - b.seniority)) {
    if (open.get(level) === 0) surplus.push(position);
    else {
      levels[position] = level;
      open.set(level, open.get(level)! - 1);
    }
  }
  const unfilled = [...open].flatMap(([level, count]) => new Array<number>(count).fill(level));
  for (const [index, level] of shuffled(unfilled, random).entries()) levels[surplus[index]!] = level;
  return levels;
}
