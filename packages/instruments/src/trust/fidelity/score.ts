import type { Shares } from "@sondage/stats";
import type { Comparison } from "./comparison.ts";
import { blindGuesses, uniformGuess } from "./guesses.ts";
import { forItem, type Measure, type MeasureName, measureNames, measures } from "./measures.ts";
import { blockMultipliers, guessWorld, worldsOf } from "./resample.ts";
import { average, type Bounded, bounded, type Simulated, sampled, simulate, weightedSum } from "./simulated.ts";

/** One measure of the panel against people, beside its baselines. */
export interface Score {
  panel: Bounded;
  /** An equal share for every option. */
  uniform: Bounded;
  /** The typical shape of the other items' human answers; `null` when there are too few of them. */
  blind: Bounded | null;
  /** What a perfect panel of this size would score: the mean, and the range of 95% of such panels. */
  noise: Bounded;
}

export type Outcome = "beat" | "did_not_beat" | "cannot_tell";

/** How much closer to people the panel is than a guess, in total variation. */
export interface Advantage extends Bounded {
  outcome: Outcome;
}

export interface Scores {
  scores: Partial<Record<MeasureName, Score>> & { total_variation: Score };
  over_uniform: Advantage;
  over_blind: Advantage | null;
}

export interface ItemFidelity extends Scores {
  item_id: string;
  n: number;
  effective_n: number;
  human_effective_n: number | null;
}

export interface Fidelity {
  items: ItemFidelity[];
  /** Each item counts equally. The intervals are for these items, not for other questions. */
  overall: Scores;
}

type Trial = Record<keyof Score, Simulated> & { hasBlind: boolean };
type Trials = [MeasureName, Trial][];

/** Scores any set of items, such as a held-out one; `null` when it is empty. The same input gives the same figures. */
export function scoreFidelity(comparisons: readonly Comparison[]): Fidelity | null {
  if (comparisons.length === 0) return null;
  const multipliers = blockMultipliers(comparisons.reduce((most, each) => Math.max(most, each.panel.blocks.length), 0));
  const blind = blindGuesses(comparisons);
  const trials = comparisons.map((comparison, index) => trialsOf(comparison, blind[index]!, multipliers));
  const items = comparisons.map(({ item_id, panel, human }, index) => ({
    item_id,
    n: panel.n,
    effective_n: panel.effective_n,
    human_effective_n: human.effective_n,
    ...scoresOf(trials[index]!),
  }));
  return { items, overall: scoresOf(pooled(trials.flat())) };
}

function trialsOf(comparison: Comparison, blind: Shares | null, multipliers: number[][]): Trials {
  const { observed, closed, perfect } = worldsOf(comparison, multipliers);
  const even = guessWorld(uniformGuess(comparison.human.shares.length), observed);
  const typical = blind && guessWorld(blind, observed);
  return (Object.entries(measures) as [MeasureName, Measure][]).flatMap(([name, general]): Trials => {
    const measure = forItem(general, comparison);
    if (!measure) return [];
    const panel = simulate(measure, observed, closed);
    if (!Number.isFinite(panel.estimate)) return [];
    const uniform = simulate(measure, even);
    // With nothing to go on, a blind guesser guesses evenly.
    const guess = typical ? simulate(measure, typical) : uniform;
    return [[name, { panel, uniform, blind: guess, noise: simulate(measure, perfect), hasBlind: typical !== null }]];
  });
}

function pooled(all: Trials): Trials {
  return measureNames.flatMap((name): Trials => {
    const trials = all.filter(([other]) => other === name).map(([, trial]) => trial);
    if (trials.length === 0) return [];
    const mean = (source: keyof Score) => average(trials.map((trial) => trial[source]));
    const hasBlind = trials.some((trial) => trial.hasBlind);
    return [
      [name, { panel: mean("panel"), uniform: mean("uniform"), blind: mean("blind"), noise: mean("noise"), hasBlind }],
    ];
  });
}

function scoresOf(trials: Trials): Scores {
  const scores = trials.map(([name, trial]): [MeasureName, Score] => {
    const { limits } = measures[name];
    const blind = trial.hasBlind ? bounded(trial.blind, limits) : null;
    const [panel, uniform] = [bounded(trial.panel, limits), bounded(trial.uniform, limits)];
    return [name, { panel, uniform, blind, noise: sampled(trial.noise) }];
  });
  const [, distance] = trials.find(([name]) => name === "total_variation")!;
  return {
    scores: Object.fromEntries(scores) as Scores["scores"],
    over_uniform: advantage(distance.uniform, distance.panel),
    over_blind: distance.hasBlind ? advantage(distance.blind, distance.panel) : null,
  };
}

function advantage(guess: Simulated, panel: Simulated): Advantage {
  const gap = bounded(weightedSum([guess, panel], [1, -1]), [-1, 1]);
  if (gap.ci_low > 0) return { ...gap, outcome: "beat" };
  return { ...gap, outcome: gap.ci_high < 0 ? "did_not_beat" : "cannot_tell" };
}
