import type { Factor } from "@sondage/stats";
import { codesOf } from "../codes.ts";
import type { Experiment } from "../plan/types.ts";

/** Who saw what, for the answers to one item. */
export interface Trial {
  weights: Float64Array;
  /** A code for each answer's independent unit. */
  units: Int32Array;
  /** Each answer's level on every factor. Level 0 is the reference. */
  factors: Factor[];
  /** A code for each answer's stimulus; -1 where the condition has just one. */
  stimuli: Int32Array;
}

/**
 * A code for each stimulus, by arm and id, in the arms that have several. A version of a vignette is written once, and
 * is the same stimulus in every cell.
 */
export function stimulusKeys({ arms }: Experiment): Map<string, Map<string, number>> {
  const sampled = arms.filter((arm) => arm.stimuli.length > 1);
  const codes = codesOf(
    sampled.flatMap((arm) => arm.stimuli),
    (stimulus) => JSON.stringify(stimulus.path),
  );
  let next = 0;
  return new Map(sampled.map((arm) => [arm.name, new Map(arm.stimuli.map(({ id }) => [id!, codes[next++]!]))]));
}

/** The clusterings of a trial whose stimuli were sampled. */
export interface StimulusClusters {
  byStimulus: Int32Array;
  /** By unit and stimulus together: what both other clusterings count, and must count only once. */
  byPair: Int32Array;
}

/** `null` when no condition has several stimuli. A condition with just one varies only by unit. */
export function stimulusClusters({ stimuli, units }: Trial): StimulusClusters | null {
  if (stimuli.every((code) => code < 0)) return null;
  return {
    byStimulus: codesOf(stimuli, (code, row) => (code < 0 ? -1 - units[row]! : code)),
    byPair: codesOf(stimuli, (code, row) => (code + 1) * units.length + units[row]!),
  };
}

export interface Spread {
  variance: number;
  df: number;
}

/**
 * Two-way clustering (Cameron, Gelbach and Miller 2011), with Satterthwaite's degrees of freedom. It is never less than
 * either clustering alone, which the plain sum can be when stimuli are few.
 */
export function twoWay(unit: Spread, stimulus: Spread, pair: Spread): Spread {
  const beyond = Math.max(0, unit.variance - pair.variance);
  const sum = stimulus.variance + beyond;
  const df = sum > 0 ? sum ** 2 / (stimulus.variance ** 2 / stimulus.df + beyond ** 2 / unit.df) : stimulus.df;
  return { variance: Math.max(sum, unit.variance), df };
}
