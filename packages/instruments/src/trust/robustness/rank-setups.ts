import { InputError, range } from "@sondage/core";
import { type Interval, type Shares, tInterval, totalVariation } from "@sondage/stats";
import { mean, sampleStandardDeviation, sum } from "simple-statistics";
import { mixture } from "../fidelity/comparison.ts";
import { uniformGuess } from "../fidelity/guesses.ts";
import { blendWeights } from "./blend-weights.ts";

const LEAST_ITEMS = 3;

/** One item's shares: people's, and each set-up's. */
export interface ScoredItem {
  item_id: string;
  human: Shares;
  setups: Shares[];
}

/** Its interval is the mean total variation from people over items like these; lower is closer. */
export interface RankedSetup extends Interval {
  name: string;
  /** `fitted_blend` and `picked` are chosen anew for each item, from the other items alone. */
  kind: "setup" | "equal_blend" | "fitted_blend" | "picked" | "uniform";
  /** How much further from people it is than the first in the ranking, item by item. */
  behind_best: Interval;
}

export interface Ranking {
  items: string[];
  /** The closest to people comes first. */
  ranked: RankedSetup[];
  /** Fitted on all the items, for new questions. The blend's score never rests on them. */
  weights: { setup: string; weight: number }[];
}

function meanOverItems(values: number[]): Interval {
  return tInterval(mean(values), sampleStandardDeviation(values) / Math.sqrt(values.length), values.length - 1);
}

function errorProducts({ human, setups }: ScoredItem): number[][] {
  const errors = setups.map((shares) => shares.map((share, option) => share - human[option]!));
  return errors.map((a) => errors.map((b) => sum(a.map((error, option) => error * b[option]!))));
}

/**
 * Ranks set-ups, and blends of them, by how close they come to people. Whatever is chosen with the benchmark's help is
 * scored by leaving one item out at a time, so no item takes part in the choice that it judges.
 */
export function rankSetups(names: readonly string[], items: readonly ScoredItem[]): Ranking {
  if (items.length < LEAST_ITEMS) {
    throw new InputError(
      `A ranking needs at least ${LEAST_ITEMS} benchmarked items that every run answered, and there are ${items.length}.`,
    );
  }
  const members = range(names.length);
  const products = items.map(errorProducts);
  const allProducts = members.map((a) => members.map((b) => sum(products.map((each) => each[a]![b]!))));
  const distances = members.map((member) => items.map(({ human, setups }) => totalVariation(setups[member]!, human)));
  const totals = distances.map(sum);

  function fittedWithout(held: number): Shares {
    const others = allProducts.map((row, a) => row.map((product, b) => product - products[held]![a]![b]!));
    return mixture(items[held]!.setups, blendWeights(others));
  }
  function pickedWithout(held: number): Shares {
    const others = members.map((member) => totals[member]! - distances[member]![held]!);
    return items[held]!.setups[others.indexOf(Math.min(...others))]!;
  }
  const scored = (name: string, kind: RankedSetup["kind"], guess: (held: number) => Shares) => {
    return { name, kind, distances: items.map(({ human }, held) => totalVariation(guess(held), human)) };
  };
  const candidates = [
    ...names.map((name, member) => scored(name, "setup", (held) => items[held]!.setups[member]!)),
    scored("Equal blend", "equal_blend", (held) =>
      mixture(
        items[held]!.setups,
        members.map(() => 1),
      ),
    ),
    scored("Blend fitted on the other items", "fitted_blend", fittedWithout),
    scored("Set-up picked on the other items", "picked", pickedWithout),
    scored("Uniform guess", "uniform", (held) => uniformGuess(items[held]!.human.length)),
  ].sort((a, b) => mean(a.distances) - mean(b.distances));

  const best = candidates[0]!.distances;
  return {
    items: items.map(({ item_id }) => item_id),
    ranked: candidates.map(({ name, kind, distances }) => {
      const behind_best = meanOverItems(distances.map((distance, item) => distance - best[item]!));
      const own = meanOverItems(distances);
      return { name, kind, ...own, ci_low: Math.max(0, own.ci_low!), ci_high: Math.min(1, own.ci_high!), behind_best };
    }),
    weights: blendWeights(allProducts).map((weight, member) => ({ setup: names[member]!, weight })),
  };
}
