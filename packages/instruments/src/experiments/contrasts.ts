import { range } from "@sondage/core";
import {
  type EstimateFields,
  type Linearised,
  levelDifference,
  linearContrasts,
  regress,
  rowsByLevel,
  sampleDesign,
  tInterval,
  tPValue,
  unanimityAllowance,
  weightedMean,
} from "@sondage/stats";
import type { Measure } from "../items/item-type.ts";
import type { Question } from "../plan/types.ts";
import { estimateOf, scaleEnds } from "../summary/on-scale.ts";
import { type Spread, stimulusClusters, type Trial, twoWay } from "./trial.ts";

/** A difference, before its interval. What cannot be computed is `NaN`. */
export interface Effect extends Spread {
  estimate: number;
  /** Added to the variance for the interval alone. */
  allowance: number;
  n: number;
  method: string;
}

export interface LevelResult {
  mean: EstimateFields;
  /** Against the factor's first level, which has none. */
  effect: Effect | null;
}

/** For each factor and level, an outcome's mean and the effect on it. `NaN` leaves an answer out. */
export function levelResults(
  trial: Trial,
  outcome: Float64Array,
  measure: Measure,
  question: Question,
): LevelResult[][] {
  const means = levelMeans(trial, outcome);
  const differences = levelDifferences(trial, outcome);
  const sampled = trial.stimuli.some((code) => code >= 0);
  const clustering = sampled ? ", clustered by persona and stimulus" : "";
  const allowanceOf = (mean: Linearised): number => {
    if (measure.kind === "share") return extremeShareAllowance(mean);
    return scaleEnds(measure, question) ? unanimityAllowance(mean) || 0 : 0;
  };
  return means.map((levels) =>
    levels.map((mean, level) => {
      const fields = estimateOf(mean, measure, question);
      const result = { mean: { ...fields, method: fields.method + clustering }, effect: null };
      if (level === 0) return result;
      const difference = differences.shift()!;
      const allowance = allowanceOf(mean) + allowanceOf(levels[0]!);
      const n = new Set([...mean.clusters, ...levels[0]!.clusters]).size;
      return { ...result, effect: { ...difference, allowance, n, method: `cr2${clustering}` } };
    }),
  );
}

function levelMeans(trial: Trial, outcome: Float64Array): Linearised[][] {
  const { weights, units, factors } = trial;
  const designOf = (clusters: Int32Array) => sampleDesign(outcome.length, { weights, clusters });
  const clusters = stimulusClusters(trial);
  const byUnit = designOf(units);
  const others = clusters && [designOf(clusters.byStimulus), designOf(clusters.byPair)];
  return factors.map(({ codes, size }) =>
    rowsByLevel(codes, size).map((rows) => {
      const unit = weightedMean(byUnit, outcome, rows);
      if (!others) return unit;
      const [stimulus, pair] = others.map((design) => spreadOf(weightedMean(design, outcome, rows)));
      const { variance, df } = twoWay(spreadOf(unit), stimulus!, pair!);
      return { ...unit, variance, intervalVariance: variance, df: df || 0 };
    }),
  );
}

const spreadOf = ({ intervalVariance, df }: Linearised): Spread => ({ variance: intervalVariance, df });

/** Every level against its reference, in order, from one weighted regression on all the factors. */
function levelDifferences(trial: Trial, outcome: Float64Array): (Spread & { estimate: number })[] {
  const { weights, units, factors, stimuli } = trial;
  const contrasts = factors.flatMap(({ size }, term) => range(size - 1).map((i) => levelDifference(term, i + 1, 0)));
  const size = stimuli.reduce((most, code) => Math.max(most, code + 1), 0);
  const terms = isCrossed(trial) && size <= MAX_VERSIONS ? [...factors, { codes: stimuli, size }] : factors;
  const fit = (clusters: Int32Array) =>
    linearContrasts(regress({ outcome, terms, weights, clusters }), contrasts).map((result) => ({
      estimate: result.estimate ?? Number.NaN,
      variance: (result.std_error ?? Number.NaN) ** 2,
      df: result.df ?? Number.NaN,
    }));

  const byUnit = fit(units);
  const clusters = stimulusClusters(trial);
  if (!clusters) return byUnit;
  const byStimulus = fit(clusters.byStimulus);
  const oneStimulusEach = clusters.byPair.every((code, row) => code === units[row]);
  const byPair = oneStimulusEach ? byUnit : fit(clusters.byPair);
  return byUnit.map((unit, i) => ({ estimate: unit.estimate, ...twoWay(unit, byStimulus[i]!, byPair[i]!) }));
}

/** Past this many versions of a vignette, adjusting for them costs more time than it saves variance. */
const MAX_VERSIONS = 50;

/** Whether the stimuli are versions that every condition shares, so that their own appeal can be adjusted for. */
function isCrossed({ factors, stimuli }: Trial): boolean {
  if (stimuli.includes(-1)) return false;
  return factors.every(({ codes }) => {
    const firstLevel = new Map<number, number>();
    for (const [row, stimulus] of stimuli.entries()) {
      if (!firstLevel.has(stimulus)) firstLevel.set(stimulus, codes[row]!);
      if (firstLevel.get(stimulus) !== codes[row]) return true;
    }
    return false;
  });
}

/**
 * A share near 0 or 1 shows too little variance, and none when everyone agrees. This is what one more yes and one more
 * no would add (Agresti and Caffo 2000).
 */
function extremeShareAllowance({ estimate, kish }: Linearised): number {
  const padded = (estimate * kish + 1) / (kish + 2);
  return Math.max(0, padded * (1 - padded) - estimate * (1 - estimate)) / (kish + 2);
}

/** How much larger one subgroup's effect is than another's. Shared stimuli or personas only make it conservative. */
export function effectDifference(a: Effect, b: Effect): Effect {
  const variance = a.variance + b.variance;
  const df = variance > 0 ? variance ** 2 / (a.variance ** 2 / a.df + b.variance ** 2 / b.df) : Math.min(a.df, b.df);
  return { ...a, estimate: a.estimate - b.estimate, variance, df, allowance: a.allowance + b.allowance, n: a.n + b.n };
}

/** An effect with its t interval, within `limit` either side of 0, and a test of no effect. */
export function effectFields(effect: Effect, limit: number): EstimateFields {
  const { estimate, variance, allowance, df, n, method } = effect;
  const error = Math.sqrt(variance + allowance);
  const interval = tInterval(estimate, error, df);
  if (interval.std_error === null) return { ...interval, n, method, p_value: null };
  return {
    estimate,
    std_error: Math.sqrt(variance),
    ci_low: Math.max(-limit, interval.ci_low!),
    ci_high: Math.min(limit, interval.ci_high!),
    n,
    method,
    df,
    p_value: error > 1e-12 ? tPValue(estimate / error, df) : null,
  };
}
