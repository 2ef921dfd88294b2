/** A path of stable ids. It names a call, and seeds the draws that concern it. */
export type Key = readonly (string | number)[];

/** Uniform numbers in [0, 1). */
export type Random = () => number;

/**
 * The random stream that belongs to a key, such as `[seed, "order", itemId]`. Draws are derived and never sequential,
 * so concurrency or an added item changes nothing else.
 *
 * A study derives a stream per answer, so this is a 128-bit hash feeding Doty-Humphrey's small fast counter generator
 * (sfc32), whose state is four words; a Mersenne Twister fills 624 for every key. Stored runs replay these draws:
 * changing them changes every prompt.
 */
export function randomFor(key: Key): Random {
  const text = JSON.stringify(key);
  let a = 0x9e3779b9;
  let b = 0x243f6a88;
  let c = 0xb7e15162;
  let counter = 1;
  const next = (): number => {
    const sum = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  };
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 0x85ebca6b);
    next();
  }
  for (let i = 0; i < 15; i++) next();
  return next;
}

/** A standard normal draw (Box–Muller). */
export function normalDraw(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** A copy in random order (Fisher–Yates). */
export function shuffled<T>(values: Iterable<T>, random: Random): T[] {
  const result = [...values];
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [result[i], result[j]] = [result[j]!, result[i]!];
  }
  return result;
}

/** An index drawn in proportion to its weight. For a few weights; it scans them all. */
export function weightedIndex(weights: readonly number[], random: Random): number {
  let left = random() * weights.reduce((sum, weight) => sum + weight, 0);
  for (const [index, weight] of weights.entries()) {
    left -= weight;
    if (left < 0) return index;
  }
  return weights.findLastIndex((weight) => weight > 0);
}

/** `[0, 1, …, length - 1]`. */
export function range(length: number): number[] {
  const indices: number[] = [];
  for (let index = 0; index < length; index++) indices.push(index);
  return indices;
}

/** The arm, of `arms`, for a position: each run of `arms` positions holds every arm once, in random order. */
export function blockedArm(key: Key, position: number, arms: number): number {
  return shuffled(range(arms), randomFor([...key, Math.floor(position / arms)]))[position % arms]!;
}

/**
 * The order in which a position sees `size` things. Each run of `size` positions is a randomly permuted Latin square,
 * so within it every thing takes every place once.
 */
export function balancedOrder(key: Key, position: number, size: number): number[] {
  const random = randomFor([...key, Math.floor(position / size)]);
  const [things, rows, places] = [0, 1, 2].map(() => shuffled(range(size), random)) as [number[], number[], number[]];
  return places.map((place) => things[(place + rows[position % size]!) % size]!);
}

/** Whole counts that sum to `total`, in proportion to the weights (largest remainder; ties go to the earlier). */
export function apportion(weights: readonly number[], total: number): number[] {
  const sum = weights.reduce((a, b) => a + b, 0);
  const exact = weights.map((weight) => (weight / sum) * total);
  const counts = exact.map(Math.floor);
  const byRemainder = range(weights.length).sort((i, j) => exact[j]! - counts[j]! - (exact[i]! - counts[i]!));
  for (const index of byRemainder.slice(0, total - counts.reduce((a, b) => a + b, 0))) counts[index]!++;
  return counts;
}
