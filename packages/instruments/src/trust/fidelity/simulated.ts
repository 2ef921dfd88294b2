import { normalQuantile } from "@sondage/stats";
import { mean } from "simple-statistics";
import type { Measure } from "./measures.ts";
import { DRAWS, type World } from "./resample.ts";

/** A figure with its 95% interval. */
export interface Bounded {
  estimate: number;
  ci_low: number;
  ci_high: number;
}

/** A figure, and draws of its error in each of two worlds. */
export interface Simulated {
  estimate: number;
  errors: [Float64Array, Float64Array];
}

function errorsIn(world: World, measure: Measure): Float64Array {
  const truth = measure.of(world.panel, world.human);
  const errors = new Float64Array(DRAWS);
  for (let draw = 0; draw < DRAWS; draw++) {
    const error = measure.of(world.panelDraws[draw]!, world.humanDraws[draw]!) - truth;
    // A draw of very few people can have no spread to divide by.
    errors[draw] = Number.isFinite(error) ? error : 0;
  }
  return errors;
}

export function simulate(measure: Measure, world: World, other?: World): Simulated {
  const errors = errorsIn(world, measure);
  return {
    estimate: measure.of(world.panel, world.human),
    errors: [errors, other ? errorsIn(other, measure) : errors],
  };
}

export function weightedSum(parts: readonly Simulated[], weights: readonly number[]): Simulated {
  const sum: Simulated = { estimate: 0, errors: [new Float64Array(DRAWS), new Float64Array(DRAWS)] };
  for (const [index, part] of parts.entries()) {
    const weight = weights[index]!;
    sum.estimate += weight * part.estimate;
    for (const [world, errors] of sum.errors.entries()) {
      for (let draw = 0; draw < DRAWS; draw++) errors[draw]! += weight * part.errors[world]![draw]!;
    }
  }
  return sum;
}

export const average = (parts: readonly Simulated[]): Simulated =>
  weightedSum(parts, Array(parts.length).fill(1 / parts.length));

const Z = normalQuantile(0.975);

function tails(errors: Float64Array): [number, number] {
  const sorted = errors.slice().sort();
  return [sorted[DRAWS * 0.025 - 1]!, sorted[DRAWS * 0.975]!];
}

/** The basic bootstrap interval, from whichever world is less favourable, and never narrower than ±1.96 errors. */
export function bounded({ estimate, errors }: Simulated, [least, most]: [number, number]): Bounded {
  const centre = errors[0].reduce((sum, error) => sum + error) / DRAWS;
  const half = Z * Math.sqrt(errors[0].reduce((sum, error) => sum + (error - centre) ** 2, 0) / DRAWS);
  const ends = [-half, half, ...tails(errors[0]), ...(errors[1] === errors[0] ? [] : tails(errors[1]))];
  return {
    estimate,
    ci_low: Math.max(least, estimate - Math.max(...ends)),
    ci_high: Math.min(most, estimate - Math.min(...ends)),
  };
}

/** What repeated samples would show: their mean, and the range that holds 95% of them. */
export function sampled({ estimate, errors }: Simulated): Bounded {
  const [low, high] = tails(errors[0]);
  return { estimate: estimate + mean([...errors[0]]), ci_low: estimate + low, ci_high: estimate + high };
}
