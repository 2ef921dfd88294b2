import { dot } from "../regression/matrix.ts";
import type { SampleDesign } from "./design.ts";

/** Past this many levels in all, the gain from calibration is left out and the interval is conservative. */
const MAX_LEVELS = 400;

/**
 * The regression on the calibration variables' indicators. What they explain does not vary between samples, so only
 * the residuals count towards a variance (Deville and Särndal 1992).
 */
export interface Calibration {
  /** The independent totals that were fixed, the grand total among them. */
  rank: number;
  /** The number of indicators. */
  size: number;
  /** Adds a row's term to X′Wz, given its z. */
  accumulate(moments: Float64Array, row: number, z: number): void;
  /** The coefficients, given X′Wz. */
  solve(moments: Float64Array): Float64Array;
  /** The weighted total of a cluster's fitted values. */
  fitted(coefficients: Float64Array, cluster: number): number;
  /** The sum over all clusters of that total squared, without visiting them. */
  fittedSquares(coefficients: Float64Array): number;
}

/** `null` when the regression would use up over half of the clusters. */
export function calibrate(
  design: SampleDesign,
  variables: readonly ArrayLike<number>[],
  fitWeights: ArrayLike<number>,
): Calibration | null {
  const { length, weights, clusters } = design;
  const width = variables.length;
  const { indicators, size } = indicatorsOf(variables, length);
  if (size > MAX_LEVELS) return null;

  const gram = square(size);
  for (let row = 0; row < length; row++) {
    for (let i = row * width; i < (row + 1) * width; i++) {
      const line = gram[indicators[i]!]!;
      for (let j = row * width; j < (row + 1) * width; j++) line[indicators[j]!]! += fitWeights[row]!;
    }
  }
  const { inverse, rank } = generalisedInverse(gram);
  if (rank > design.clusterCount / 2) return null;

  // Each cluster's rows, as a linked list.
  const first = new Int32Array(design.workspace.weight.length).fill(-1);
  const next = new Int32Array(length);
  for (let row = 0; row < length; row++) {
    next[row] = first[clusters[row]!]!;
    first[clusters[row]!] = row;
  }

  const totalProducts = square(size);
  const totals = new Float64Array(size);
  for (const head of first) {
    const present: number[] = [];
    for (let row = head; row >= 0; row = next[row]!) {
      if (weights[row] === 0) continue;
      for (let i = row * width; i < (row + 1) * width; i++) {
        if (totals[indicators[i]!] === 0) present.push(indicators[i]!);
        totals[indicators[i]!]! += weights[row]!;
      }
    }
    for (const i of present) for (const j of present) totalProducts[i]![j]! += totals[i]! * totals[j]!;
    for (const i of present) totals[i] = 0;
  }

  return {
    rank,
    size,
    accumulate(moments, row, z) {
      for (let i = row * width; i < (row + 1) * width; i++) moments[indicators[i]!]! += fitWeights[row]! * z;
    },
    solve: (moments) => times(inverse, moments),
    fitted(coefficients, cluster) {
      let total = 0;
      for (let row = first[cluster]!; row >= 0; row = next[row]!) {
        for (let i = row * width; i < (row + 1) * width; i++) total += weights[row]! * coefficients[indicators[i]!]!;
      }
      return total;
    },
    fittedSquares: (coefficients) => dot(coefficients, times(totalProducts, coefficients)),
  };
}

/** Row by row, the one indicator that each variable switches on. A missing value is a level of its own. */
function indicatorsOf(variables: readonly ArrayLike<number>[], length: number) {
  const indicators = new Int32Array(length * variables.length);
  let size = 0;
  for (const [place, codes] of variables.entries()) {
    const indicatorOf: number[] = [];
    for (let row = 0; row < length; row++) {
      indicatorOf[codes[row]! + 1] ??= size++;
      indicators[row * variables.length + place] = indicatorOf[codes[row]! + 1]!;
    }
  }
  return { indicators, size };
}

/** Goodnight's sweep. It passes over each column that the earlier ones determine, as indicators always have some. */
function generalisedInverse(matrix: Float64Array[]): { inverse: Float64Array[]; rank: number } {
  const inverse = matrix.map((line) => line.slice());
  let rank = 0;
  for (const [k, pivotLine] of inverse.entries()) {
    const pivot = pivotLine[k]!;
    if (!(pivot > 1e-9 * matrix[k]![k]!)) {
      pivotLine.fill(0);
      for (const line of inverse) line[k] = 0;
      continue;
    }
    rank++;
    pivotLine[k] = 1;
    for (let j = 0; j < pivotLine.length; j++) pivotLine[j]! /= pivot;
    for (const line of inverse) {
      if (line === pivotLine) continue;
      const factor = line[k]!;
      line[k] = 0;
      for (let j = 0; j < line.length; j++) line[j]! -= factor * pivotLine[j]!;
    }
  }
  return { inverse, rank };
}

const square = (size: number): Float64Array[] => Array.from({ length: size }, () => new Float64Array(size));

const times = (matrix: Float64Array[], vector: Float64Array): Float64Array =>
  vector.map((_, i) => dot(matrix[i]!, vector));
