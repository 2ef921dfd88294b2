import { InputError } from "@sondage/core";
import { cr2 } from "./cr2.ts";
import { columnTotals, crossProducts, product, residualsOf, sparseDesign, type Term } from "./design.ts";
import { gatherRows, hasMissing, type RowGroups } from "./groups.ts";
import { dot, invert, type Matrix, nullSpaceOf, sandwich, times } from "./matrix.ts";
import { cr0, cr1, type Errors, hc2 } from "./robust.ts";

const estimators = { hc2, cr0, cr1, cr2 };

export type StandardErrors = keyof typeof estimators;

export interface RegressionInput {
  /** `NaN` is missing. */
  outcome: Float64Array;
  /** A factor has a dummy for every level, so any factor supplies the intercept, and no level is the reference. */
  terms: readonly Term[];
  /** Sampling weights. */
  weights?: Float64Array;
  /** A code from 0 for each row's cluster; -1 is missing. Without them each row stands alone. */
  clusters?: Int32Array;
  /** `gatherRows(clusters)`, if it is at hand from an earlier fit. */
  gathered?: RowGroups;
  /** `cr2` with clusters and `hc2` without, by default. */
  se?: StandardErrors;
}

/** Read it with `linearContrasts` and `waldTest`: a single dummy's coefficient means nothing alone. */
export interface Regression extends Pick<Errors, "degreesOfFreedom"> {
  se: StandardErrors;
  /** The rows and clusters that were used. */
  rows: number;
  clusters: number;
  rank: number;
  /** The weighted sum of squared residuals. */
  rss: number;
  /** Each term's first column. */
  offsets: number[];
  /** One solution of many: 0 for a column that is empty or a combination of earlier ones. */
  coefficients: Float64Array;
  covariance: Matrix;
  /** A generalised inverse of X′WX. */
  bread: Matrix;
  /** The directions in which the data say nothing. A contrast is identified if it is orthogonal to them all. */
  nullSpace: Matrix;
}

const MAX_COLUMNS = 2000;

/**
 * Weighted least squares with robust errors, matching `estimatr::lm_robust`. Rows with a missing value or no weight
 * are left out. Collinear terms and empty levels are no fault: the contrasts that they affect come back unidentified.
 */
export function regress(input: RegressionInput): Regression {
  const se = input.se ?? (input.clusters ? "cr2" : "hc2");
  if (se === "hc2" && input.clusters) throw new InputError("HC2 errors ignore clusters. Use cr2, or give no clusters.");
  const { outcome, terms, weights, clusters: codes, gathered } = completeRows(input);
  const design = sparseDesign(terms, outcome.length);
  if (design.columns > MAX_COLUMNS) {
    throw new InputError(
      `The model has ${design.columns} coefficients, and the limit is ${MAX_COLUMNS}. Merge levels or use fewer terms.`,
    );
  }
  const products = crossProducts(design, weights);
  const { inverse: bread, kept } = invert(products);
  const coefficients = times(columnTotals(design, outcome, weights), bread);
  const residuals = residualsOf(design, outcome, coefficients);
  const clusters = gathered ?? gatherRows(codes ?? new Int32Array(outcome.length).map((_, row) => row));
  const errors = estimators[se]({ design, weights, residuals, bread, rank: kept.length, kept, clusters });

  const hasErrors = clusters.count > 1 && design.rows > kept.length;
  return {
    se,
    rows: design.rows,
    clusters: clusters.count,
    rank: kept.length,
    rss: dot(product(residuals, weights)!, residuals),
    offsets: design.offsets,
    coefficients,
    covariance: sandwich(bread, errors.meat),
    bread,
    nullSpace: nullSpaceOf(products, bread, kept),
    degreesOfFreedom: hasErrors ? errors.degreesOfFreedom : (contrasts) => contrasts.map(() => Number.NaN),
  };
}

function completeRows(input: RegressionInput): RegressionInput {
  const { outcome, terms, weights, clusters } = input;
  const columns = [
    outcome,
    ...terms.map((term) => ("codes" in term ? term.codes : term.values)),
    clusters ?? [],
  ].flat();
  if (columns.some(({ length }) => length !== outcome.length)) {
    throw new RangeError("Every column of a regression needs the same length.");
  }
  const incomplete = columns.filter((column) =>
    column instanceof Int32Array ? hasMissing(column) : !isFiniteSum(column),
  );
  if (incomplete.length === 0 && (weights?.every((weight) => weight > 0) ?? true)) return input;

  const dropped = new Int32Array(outcome.length);
  for (const column of incomplete) markMissing(dropped, column);
  if (weights) for (let row = 0; row < weights.length; row++) if (!(weights[row]! > 0)) dropped[row] = -1;
  const used = gatherRows(dropped).rows;
  const take = <A extends Int32Array | Float64Array>(column: A): A => {
    const taken = column.slice(0, used.length) as A;
    for (let i = 0; i < used.length; i++) taken[i] = column[used[i]!]!;
    return taken;
  };
  return {
    outcome: take(outcome),
    terms: terms.map((term) =>
      "codes" in term ? { codes: take(term.codes), size: term.size } : { values: take(term.values) },
    ),
    weights: weights && take(weights),
    clusters: clusters && take(clusters),
  };
}

function isFiniteSum(values: Float64Array): boolean {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row]!;
  return Number.isFinite(sum);
}

function markMissing(dropped: Int32Array, column: Int32Array | Float64Array): void {
  if (column instanceof Int32Array) {
    for (let row = 0; row < column.length; row++) if (column[row]! < 0) dropped[row] = -1;
  } else {
    for (let row = 0; row < column.length; row++) if (!Number.isFinite(column[row])) dropped[row] = -1;
  }
}
