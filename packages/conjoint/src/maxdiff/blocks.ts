import { type Random, range, shuffled } from "@sondage/core";

const SWAPS = 40_000;

/**
 * Sets of `size` items in which every item appears equally often, to within one, and pairs as evenly as a search can
 * make them. For small designs that have one, the search finds a balanced incomplete block design.
 */
export function balancedSets(items: number, size: number, count: number, random: Random): number[][] {
  const order = shuffled(range(items), random);
  const sets = range(count).map((set) => range(size).map((place) => order[(set * size + place) % items]!));
  const together = new Int32Array(items * items);
  // The change in the sum of squared pair counts when an item joins or leaves the others.
  const move = (item: number, others: number[], step: number): number =>
    others.reduce((change, other) => {
      const pair = Math.min(item, other) * items + Math.max(item, other);
      together[pair]! += step;
      return change + 2 * step * together[pair]! - 1;
    }, 0);
  const replace = (set: number[], place: number, item: number): number => {
    const others = set.toSpliced(place, 1);
    const change = move(set[place]!, others, -1) + move(item, others, 1);
    set[place] = item;
    return change;
  };
  let cost = 0;
  for (const set of sets) for (const [place, item] of set.entries()) cost += move(item, set.slice(0, place), 1);

  const pick = (length: number) => Math.floor(random() * length);
  const least = evenCost((count * size * (size - 1)) / 2, (items * (items - 1)) / 2);
  for (let swap = 0; swap < SWAPS && cost > least; swap++) {
    const [a, b, i, j] = [sets[pick(count)]!, sets[pick(count)]!, pick(size), pick(size)];
    const [fromA, fromB] = [a[i]!, b[j]!];
    if (a.includes(fromB) || b.includes(fromA)) continue;
    const change = replace(a, i, fromB) + replace(b, j, fromA);
    // Early on, a slightly worse design is sometimes kept, to get out of dead ends.
    if (random() < Math.exp(-change / (0.6 * (1 - swap / SWAPS)))) cost += change;
    else {
      replace(a, i, fromA);
      replace(b, j, fromB);
    }
  }
  return sets;
}

/** The sum of squares when `total` is spread over `pairs` as evenly as whole numbers allow. */
function evenCost(total: number, pairs: number): number {
  const low = Math.floor(total / pairs);
  return pairs * low ** 2 + (total % pairs) * (2 * low + 1);
}
