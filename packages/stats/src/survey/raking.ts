export interface RakingMargin {
  /** Each row's level. Rows coded -1 are left as they are, and the shares hold among the rest. */
  codes: ArrayLike<number>;
  /** The target share of each level, summing to 1. */
  shares: readonly number[];
}

export interface RakingOptions {
  /** Equal when absent. */
  startWeights?: ArrayLike<number>;
  /** No weight may exceed this multiple of the mean weight. */
  trim?: number;
}

export interface Raked {
  /** With a mean of 1. */
  weights: Float64Array;
  /** False when the targets contradict each other or the trim, or a level with a share has no row. */
  converged: boolean;
  /** The margin and level that are furthest from their target, and the share reached there. */
  worst: { margin: number; level: number; share: number; gap: number };
}

const MAX_ROUNDS = 1000;
const EXACT = 1e-12;
/** Close enough to count as met, for targets that are only approached as some weights fall towards 0. */
const MET = 1e-3;

/**
 * Iterative proportional fitting (Deming and Stephan 1940). The trim is applied within every step, so the result meets
 * both the limit and the targets; trimming afterwards would lose the targets.
 */
export function rakeWeights(length: number, margins: readonly RakingMargin[], options: RakingOptions = {}): Raked {
  const { startWeights, trim = Number.POSITIVE_INFINITY } = options;
  const untrimmed = startWeights ? Float64Array.from(startWeights) : new Float64Array(length).fill(1);
  const startMean = untrimmed.reduce((sum, weight) => sum + weight, 0) / length;
  for (let row = 0; row < length; row++) untrimmed[row]! /= startMean;

  let worst = { margin: 0, level: 0, share: Number.NaN, gap: 0 };
  let gapEarlier = Number.POSITIVE_INFINITY;
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    worst = { ...worst, gap: 0 };
    let drift = 0;
    for (const [margin, { codes, shares }] of margins.entries()) {
      const { totals, coded, all } = levelTotals(untrimmed, codes, shares.length, trim);
      const scale = length / all;
      drift = Math.max(drift, Math.abs(scale - 1));
      const factors = shares.map((target, level) => {
        const share = totals[level]! / coded || 0;
        const gap = Math.abs(share - target);
        if (gap > worst.gap) worst = { margin, level, share, gap };
        return share > 0 ? (scale * target) / share : 1;
      });
      for (let row = 0; row < length; row++) untrimmed[row]! *= codes[row]! < 0 ? scale : factors[codes[row]!]!;
    }
    if (Math.max(worst.gap, drift) < EXACT) break;
    if (round % 50 > 0) continue;
    if (worst.gap > gapEarlier * 0.99) break;
    gapEarlier = worst.gap;
  }
  const weights = untrimmed.map((weight) => Math.min(weight, trim));
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / length;
  return { weights, converged: Math.max(worst.gap, Math.abs(mean - 1)) < MET, worst };
}

function levelTotals(weights: Float64Array, codes: ArrayLike<number>, levels: number, trim: number) {
  const totals = new Float64Array(levels);
  let uncoded = 0;
  for (let row = 0; row < weights.length; row++) {
    const weight = Math.min(weights[row]!, trim);
    if (codes[row]! < 0) uncoded += weight;
    else totals[codes[row]!]! += weight;
  }
  const coded = totals.reduce((sum, total) => sum + total, 0);
  return { totals, coded, all: coded + uncoded };
}
