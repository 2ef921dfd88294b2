import { dot } from "./regression/matrix.ts";
/** One rater's score for one unit. Ids are only compared, so row and column numbers serve. */
export interface Score {
  unit: string | number;
  rater: string | number;
  value: number;
}

export interface SumOfSquares {
  sum: number;
  df: number;
}

/** Each factor's sum of squares is adjusted for the other (Henderson's method III), so scores may be missing. */
export interface TwoWayAnova {
  n_scores: number;
  n_units: number;
  n_raters: number;
  units: SumOfSquares;
  raters: SumOfSquares;
  residual: SumOfSquares;
  total: SumOfSquares;
  /** How many scores each unit has. */
  unit_sizes: number[];
}

interface Factor {
  codes: number[];
  sizes: number[];
}

export function meanSquare({ sum, df }: SumOfSquares): number {
  return df > 0 ? sum / df : Number.NaN;
}

/** The additive model, score = unit + rater + error, for any pattern of who scored what. */
export function twoWayAnova(scores: readonly Score[]): TwoWayAnova {
  const units = factorOf(scores.map((score) => score.unit));
  const raters = factorOf(scores.map((score) => score.rater));
  const values = Float64Array.from(scores, (score) => score.value);
  const total = squares(centred(values, factorOf(scores.map(() => 0))));
  const withinUnits = centred(values, units);
  const residual = squares(withoutRaters(withinUnits, units, raters));
  const parts = connectedParts(units, raters);
  // What is left of an exact fit is rounding, and must not pass for variance.
  const clean = (sum: number): number => (sum > total * 1e-13 ? sum : 0);
  return {
    n_scores: scores.length,
    n_units: units.sizes.length,
    n_raters: raters.sizes.length,
    units: { sum: clean(squares(centred(values, raters)) - residual), df: units.sizes.length - parts },
    raters: { sum: clean(squares(withinUnits) - residual), df: raters.sizes.length - parts },
    residual: { sum: clean(residual), df: scores.length - units.sizes.length - raters.sizes.length + parts },
    total: { sum: total, df: scores.length - 1 },
    unit_sizes: units.sizes,
  };
}

function factorOf(ids: readonly (string | number)[]): Factor {
  const index = new Map<string | number, number>();
  const sizes: number[] = [];
  const codes = ids.map((id) => {
    if (!index.has(id)) index.set(id, sizes.push(0) - 1);
    const code = index.get(id)!;
    sizes[code]!++;
    return code;
  });
  return { codes, sizes };
}

const squares = (values: Float64Array): number => dot(values, values);

function levelMeans(values: Float64Array, { codes, sizes }: Factor): Float64Array {
  const sums = new Float64Array(sizes.length);
  for (let i = 0; i < values.length; i++) sums[codes[i]!]! += values[i]!;
  const means = sums.map((sum, code) => sum / sizes[code]!);
  return values.map((_, i) => means[codes[i]!]!);
}

function centred(values: Float64Array, factor: Factor): Float64Array {
  const means = levelMeans(values, factor);
  return values.map((value, i) => value - means[i]!);
}

/** Least-squares residuals by conjugate gradients, which take one step when every rater scored every unit. */
function withoutRaters(withinUnits: Float64Array, units: Factor, raters: Factor): Float64Array {
  let residuals = withinUnits;
  let direction = levelMeans(residuals, raters);
  let left = squares(direction);
  const tolerance = squares(withinUnits) * 1e-22;
  for (let step = 0; left > tolerance && step < raters.sizes.length + 20; step++) {
    const move = centred(direction, units);
    const length = left / squares(move);
    residuals = residuals.map((value, i) => value - length * move[i]!);
    const gradient = levelMeans(residuals, raters);
    const carry = squares(gradient) / left;
    direction = direction.map((value, i) => gradient[i]! + carry * value);
    left *= carry;
  }
  return residuals;
}

/** The number of groups of raters who share no unit with another group. */
function connectedParts(units: Factor, raters: Factor): number {
  const parents = raters.sizes.map((_, code) => code);
  const rootOf = (code: number): number => {
    let node = code;
    while (parents[node] !== node) {
      parents[node] = parents[parents[node]!]!;
      node = parents[node]!;
    }
    return node;
  };
  const firstRater: number[] = [];
  for (const [i, unit] of units.codes.entries()) {
    firstRater[unit] ??= raters.codes[i]!;
    parents[rootOf(raters.codes[i]!)] = rootOf(firstRater[unit]);
  }
  return parents.filter((parent, code) => parent === code).length;
}

/** Satterthwaite's degrees of freedom for a sum of independent variance estimates. */
export function satterthwaiteDf(terms: readonly { variance: number; df: number }[]): number {
  const used = terms.filter((term) => term.variance !== 0);
  const total = used.reduce((sum, term) => sum + term.variance, 0);
  return total ** 2 / used.reduce((sum, term) => sum + term.variance ** 2 / term.df, 0);
}
