import { isStopWord, terms } from "@sondage/coding";
import { randomFor, range, shuffled } from "@sondage/core";
import type { LabelledText } from "../material.ts";
import { known, largestBy, pairsOf, quotedList, rounded } from "../numbers.ts";
import { exceeds, notChecked, ONE_CONDITION, perText, type TextCheck } from "./check.ts";

const PERMUTATIONS = 199;
/** The permutation test has ample power with this many texts, and its cost then stops growing. */
const MOST_PERMUTED = 600;
const MINIMAL_PAIRS = "If only a word or a name is meant to differ, skip this check.";

export const termsOf = perText(terms);

export const overlapCheck: TextCheck = {
  name: "overlap",
  perFactor: true,
  run({ groups, settings }) {
    if (groups.size < 2) return ONE_CONDITION;
    const pools = [...groups].map(([condition, texts]) => ({ condition, words: new Set(texts.flatMap(termsOf)) }));
    const empty = pools.filter((pool) => pool.words.size === 0).map((pool) => pool.condition);
    if (empty.length > 0) return notChecked(`There are no words to compare in ${quotedList(empty)}.`);

    const pairwise = pairsOf(pools).map(([a, b]) => {
      let shared = 0;
      for (const word of a.words) if (b.words.has(word)) shared++;
      const jaccard = shared / (a.words.size + b.words.size - shared);
      return { condition_1: a.condition, condition_2: b.condition, jaccard };
    });
    const [least, most] = [largestBy(pairwise, (pair) => -pair.jaccard), largestBy(pairwise, (pair) => pair.jaccard)];
    const names = (pair: typeof most): string => `"${pair.condition_1}" and "${pair.condition_2}"`;
    // Large pools come to share their whole vocabulary, so the texts themselves must also be indistinguishable.
    const close = pairwise.filter((pair) => exceeds(pair.jaccard, settings.max_overlap));
    const alike = close
      .sort((a, b) => b.jaccard - a.jaccard)
      .find((pair) => !(separation([groups.get(pair.condition_1)!, groups.get(pair.condition_2)!]).p_value <= 0.05));
    const { within, between, p_value } = separation([...groups.values()]);
    const excused = close.length > 0 && !alike ? ", but their texts use the words differently" : "";
    const shown = alike ?? most;
    const apart = `${names(least)} share only ${rounded(least.jaccard, 2)} of their vocabulary, and may differ in topic too.`;
    return {
      status: alike ? "fail" : "pass",
      summary: `${names(shown)} share ${rounded(shown.jaccard, 2)} of their vocabulary (limit ${settings.max_overlap})${excused}.`,
      notes: [...(alike ? [MINIMAL_PAIRS] : []), ...(exceeds(settings.min_overlap, least.jaccard) ? [apart] : [])],
      figures: {
        min_observed: least.jaccard,
        max_observed: most.jaccard,
        similarity_within: known(within),
        similarity_between: known(between),
        permutation_p: known(p_value),
      },
      tables: { pairwise },
    };
  },
};

/**
 * The mean cosine similarity of two texts' content words within and between groups, and how often shuffled labels
 * leave the groups as distinct. The squared length of a sum of unit vectors gives all its pairs at once.
 */
function separation(groups: LabelledText[][]): { within: number; between: number; p_value: number } {
  const random = randomFor(["overlap"]);
  const each = Math.max(2, Math.floor(MOST_PERMUTED / groups.length));
  const vocabulary = new Map<string, number>();
  const codeOf = (word: string): number => vocabulary.get(word) ?? vocabulary.set(word, vocabulary.size).get(word)!;
  const vectorOf = (text: LabelledText) => [...new Set(termsOf(text).filter((word) => !isStopWord(word)))].map(codeOf);
  const sampled = groups.map((texts) =>
    shuffled(texts, random)
      .slice(0, each)
      .map(vectorOf)
      .filter((v) => v.length),
  );
  const all = sampled.flat();
  const totals = new Float64Array(vocabulary.size);

  function pairSum(vectors: number[][]): number {
    let sum = 0;
    for (const vector of vectors) {
      const weight = 1 / Math.sqrt(vector.length);
      for (const code of vector) {
        sum += weight * totals[code]!;
        totals[code]! += weight;
      }
    }
    for (const vector of vectors) for (const code of vector) totals[code] = 0;
    return sum;
  }
  const withinSum = (order: number[][]): number =>
    sampled.reduce((sum, group) => sum + pairSum(order.splice(0, group.length)), 0);

  const pairs = (n: number): number => (n * (n - 1)) / 2;
  const pairsWithin = sampled.reduce((sum, group) => sum + pairs(group.length), 0);
  const observed = withinSum([...all]);
  const asDistinct = range(PERMUTATIONS).filter(() => !exceeds(observed, withinSum(shuffled(all, random)))).length;
  return {
    within: observed / pairsWithin,
    between: (pairSum(all) - observed) / (pairs(all.length) - pairsWithin),
    p_value: pairsWithin > 0 ? (asDistinct + 1) / (PERMUTATIONS + 1) : Number.NaN,
  };
}
