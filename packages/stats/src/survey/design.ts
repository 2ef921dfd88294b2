import { InputError } from "@sondage/core";
import { type Calibration, calibrate } from "./calibration.ts";

export interface DesignOptions {
  /** One per row, 0 or more; equal when absent. */
  weights?: ArrayLike<number>;
  /** Each row's independent unit, as a code from 0. Each row is its own when absent. */
  clusters?: ArrayLike<number>;
  /** Each row's level code (-1 if missing) on every variable whose margins were fixed by quota or raking. */
  calibration?: readonly ArrayLike<number>[];
  /** The weights before raking. Given these, calibrated errors equal those of R's `survey::calibrate`. */
  startWeights?: ArrayLike<number>;
}

export interface SampleDesign {
  length: number;
  weights: ArrayLike<number>;
  clusters: ArrayLike<number>;
  /** The clusters that have a row. */
  clusterCount: number;
  calibration: Calibration | null;
  /** Calibration was asked for, but the sample is too small to estimate its gain. */
  conservative: boolean;
  /** Two sums by cluster code, zero between estimates, so that a small subgroup costs only its own rows. */
  workspace: { weight: Float64Array; residual: Float64Array };
}

/**
 * How a sample was drawn. Build it once on every row, also those that were skipped or failed, and estimate subgroups
 * and filtered items as domains of it: a quota fixes the make-up of the whole panel, not of those who answered.
 */
export function sampleDesign(length: number, options: DesignOptions = {}): SampleDesign {
  const weights = options.weights ?? new Float64Array(length).fill(1);
  const clusters = options.clusters ?? new Int32Array(length).map((_, row) => row);
  const variables = options.calibration ?? [];
  if ([weights, clusters, ...variables].some((column) => column.length !== length)) {
    throw new InputError(`Weights, clusters and calibration variables each need one value for all ${length} rows.`);
  }
  let codes = 0;
  for (let row = 0; row < length; row++) {
    if (!(weights[row]! >= 0 && Number.isFinite(weights[row]))) {
      throw new InputError(`Row ${row + 1} has a weight of ${weights[row]}. Give every row a weight of 0 or more.`);
    }
    if (!(clusters[row]! >= 0)) throw new InputError(`Row ${row + 1} has no cluster. Give every row one.`);
    codes = Math.max(codes, clusters[row]! + 1);
  }
  const used = new Uint8Array(codes);
  for (let row = 0; row < length; row++) used[clusters[row]!] = 1;
  const design: SampleDesign = {
    length,
    weights,
    clusters,
    clusterCount: used.reduce((sum, flag) => sum + flag, 0),
    calibration: null,
    conservative: false,
    workspace: { weight: new Float64Array(codes), residual: new Float64Array(codes) },
  };
  if (variables.length === 0) return design;
  const calibration = calibrate(design, variables, options.startWeights ?? weights);
  return { ...design, calibration, conservative: calibration === null };
}

/** Kish's effective sample size, (Σw)² / Σw². */
export function effectiveSize(weights: Iterable<number>): number {
  let sum = 0;
  let squares = 0;
  for (const weight of weights) {
    sum += weight;
    squares += weight ** 2;
  }
  return squares === 0 ? 0 : sum ** 2 / squares;
}

/** The rows of each level, to pass as an estimator's `rows`. A row coded -1 is in none. */
export function rowsByLevel(codes: ArrayLike<number>, levels: number): number[][] {
  const rows = Array.from({ length: levels }, (): number[] => []);
  for (let row = 0; row < codes.length; row++) rows[codes[row]!]?.push(row);
  return rows;
}
