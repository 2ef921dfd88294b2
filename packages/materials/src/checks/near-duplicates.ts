/** Each signature leads to this many earlier texts at most, and this many of the likeliest are compared in full. */
const MOST_LEADS = 64;
const MOST_COMPARED = 16;

/** Each text's distinct words and word pairs as sorted numbers, the rarest in the whole set first. */
export function featureSets(texts: readonly (readonly string[])[]): Int32Array[] {
  const wordCodes = new Map<string, number>();
  const featureCodes = new Map<number, number>();
  const counts: number[] = [];
  const codeIn = <K>(codes: Map<K, number>, key: K): number => codes.get(key) ?? codes.set(key, codes.size).get(key)!;
  const sets = texts.map((words) => {
    const codes = words.map((word) => codeIn(wordCodes, word) + 1);
    const pairs = codes.slice(1).map((code, i) => codes[i]! * 2 ** 26 + code);
    const features = [...new Set(codes.concat(pairs))].map((key) => codeIn(featureCodes, key));
    for (const feature of features) counts[feature] = (counts[feature] ?? 0) + 1;
    return features;
  });
  // A counting sort: the features of each frequency take the next free ranks.
  const nextRank = new Int32Array(texts.length + 2);
  for (const count of counts) nextRank[count + 1]!++;
  for (let count = 1; count < nextRank.length; count++) nextRank[count]! += nextRank[count - 1]!;
  const ranks = counts.map((count) => nextRank[count]!++);
  return sets.map((features) => new Int32Array(features.map((feature) => ranks[feature]!)).sort());
}

function jaccard(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const gap = a[i]! - b[j]!;
    if (gap === 0) shared++;
    if (gap <= 0) i++;
    if (gap >= 0) j++;
  }
  return shared / (a.length + b.length - shared);
}

export interface NearDuplicate {
  index: number;
  earlier: number;
  similarity: number;
}

/**
 * Two sets that are more alike than `threshold` must share one of their rarest features (prefix filtering). In a large
 * set of texts even those are common, so neighbouring pairs of them, which stay rare, are signatures too.
 */
function signatures(set: Int32Array, threshold: number): number[] {
  const rarest = [...set.subarray(0, set.length - Math.ceil(threshold * set.length) + 1)];
  return rarest.concat(rarest.slice(1).map((feature, i) => -(rarest[i]! * 2 ** 26 + feature)));
}

/** For each set, the closest earlier one that is more alike than `threshold`, in time that grows with their number. */
export function nearDuplicates(
  sets: readonly Int32Array[],
  threshold: number,
  comparable: (index: number, earlier: number) => boolean = () => true,
): NearDuplicate[] {
  const holders = new Map<number, number[]>();
  // A shared signature counts for more, the fewer texts hold it.
  const hits = new Float64Array(sets.length);
  return sets.flatMap((set, index) => {
    const leads: number[] = [];
    for (const feature of signatures(set, threshold)) {
      const earlier = holders.get(feature) ?? holders.set(feature, []).get(feature)!;
      for (let i = Math.max(0, earlier.length - MOST_LEADS); i < earlier.length; i++) {
        if (hits[earlier[i]!] === 0) leads.push(earlier[i]!);
        hits[earlier[i]!]! += 1 / earlier.length;
      }
      earlier.push(index);
    }
    const likeliest = mostHit(
      leads.filter((lead) => comparable(index, lead)),
      hits,
    );
    for (const lead of leads) hits[lead] = 0;
    return likeliest
      .map((earlier) => ({ index, earlier, similarity: jaccard(set, sets[earlier]!) }))
      .filter((pair) => pair.similarity > threshold)
      .sort((a, b) => b.similarity - a.similarity || a.earlier - b.earlier)
      .slice(0, 1);
  });
}

function mostHit(leads: number[], hits: Float64Array): number[] {
  const best: number[] = [];
  for (const lead of leads) {
    if (best.length === MOST_COMPARED && hits[lead]! <= hits[best.at(-1)!]!) continue;
    best.splice(best.findLastIndex((other) => hits[other]! >= hits[lead]!) + 1, 0, lead);
    if (best.length > MOST_COMPARED) best.pop();
  }
  return best;
}
