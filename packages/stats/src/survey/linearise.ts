import type { SampleDesign } from "./design.ts";

/** An estimate with its Taylor linearisation. What cannot be computed is `NaN`. */
export interface Linearised {
  estimate: number;
  /** As in R's survey package: G/(G−1) times the sum of the squared influence values. */
  variance: number;
  /** The variance that an interval uses, corrected for few or unequal clusters and for fitting the calibration. */
  intervalVariance: number;
  df: number;
  /** The codes of the clusters that contribute, and their number. */
  clusters: readonly number[];
  n: number;
  /** Kish's effective size of those clusters' weights. */
  kish: number;
  design: SampleDesign;
  /** Each cluster's contribution to the estimate's error, by cluster code, after any calibration. */
  influence(): Float64Array;
}

/** The indices of a domain's rows; all rows when absent. */
export type Rows = ArrayLike<number> | undefined;

/**
 * A sample can miss the few units that break a pattern, and then shows too little variance. So an interval is computed
 * as if this many more units had been seen that do not follow the pattern.
 */
const UNSEEN_UNITS = 2;

/** Moves a variance a little towards the larger one that would hold without the pattern seen in `n` units. */
export function allowForUnseen(variance: number, withoutPattern: number, n: number): number {
  return variance + (Math.max(0, withoutPattern - variance) * UNSEEN_UNITS) / (n + UNSEEN_UNITS);
}

/** Σwy / Σw over the rows where y is not `NaN`. For a share, y is 0 or 1, or a stated probability. */
export function weightedMean(design: SampleDesign, values: ArrayLike<number>, rows?: Rows): Linearised {
  return linearise(design, rows, (row) => values[row]!);
}

/** Σwy / Σwx over the rows where neither is `NaN`. x is 0 or more, such as the part of a row that is in the base. */
export function weightedRatio(
  design: SampleDesign,
  numerators: ArrayLike<number>,
  denominators: ArrayLike<number>,
  rows?: Rows,
): Linearised {
  return linearise(design, rows, (row) => numerators[row]!, denominators);
}

function linearise(design: SampleDesign, rows: Rows, y: (row: number) => number, x?: ArrayLike<number>): Linearised {
  const { clusterCount, calibration } = design;
  const { estimate, clusters, shares, residuals, moments } = clusterSums(design, rows, y, x);
  const coefficients = calibration?.solve(moments);

  let plainSquares = 0;
  for (let i = 0; i < residuals.length; i++) plainSquares += residuals[i]! ** 2;
  let squares = plainSquares;
  if (calibration && coefficients) {
    const cross = clusters.reduce((sum, code, i) => sum + residuals[i]! * calibration.fitted(coefficients, code), 0);
    squares = Math.max(0, plainSquares - 2 * cross + calibration.fittedSquares(coefficients));
  }

  const n = clusters.length;
  const { kish, inflation, df } = smallSample(shares);
  const unspent = (clusterCount - (calibration?.rank ?? 1)) / (clusterCount - 1);
  return {
    estimate,
    variance: n < 2 ? Number.NaN : (squares * clusterCount) / (clusterCount - 1),
    intervalVariance: n < 2 ? Number.NaN : allowForUnseen(squares / unspent, plainSquares, kish) * inflation,
    df: n < 2 ? 0 : Math.max(1, df * unspent),
    clusters,
    n,
    kish,
    design,
    influence() {
      const values = new Float64Array(design.workspace.weight.length);
      for (const [i, code] of clusters.entries()) values[code] = residuals[i]!;
      if (!calibration || !coefficients) return values;
      return values.map((value, code) => value - calibration.fitted(coefficients, code));
    },
  };
}

/** The ratio, and for each cluster in the domain its share of the denominator and its part of the error. */
function clusterSums(design: SampleDesign, rows: Rows, y: (row: number) => number, x?: ArrayLike<number>) {
  const { weights, calibration, workspace } = design;
  const count = rows?.length ?? design.length;
  let top = 0;
  let bottom = 0;
  for (let i = 0; i < count; i++) {
    const row = rows ? rows[i]! : i;
    const value = y(row);
    const base = x ? x[row]! : 1;
    if (Number.isNaN(value + base)) continue;
    top += weights[row]! * value;
    bottom += weights[row]! * base;
  }
  const estimate = bottom > 0 ? top / bottom : Number.NaN;

  const clusters: number[] = [];
  const moments = new Float64Array(calibration?.size ?? 0);
  for (let i = 0; i < count; i++) {
    const row = rows ? rows[i]! : i;
    const value = y(row);
    const base = x ? x[row]! : 1;
    const z = (value - estimate * base) / bottom;
    if (Number.isNaN(z) || weights[row] === 0 || (base === 0 && value === 0)) continue;
    const cluster = design.clusters[row]!;
    if (workspace.weight[cluster] === 0) clusters.push(cluster);
    workspace.weight[cluster]! += Math.max((weights[row]! * base) / bottom, NEGLIGIBLE);
    workspace.residual[cluster]! += weights[row]! * z;
    calibration?.accumulate(moments, row, z);
  }

  const shares = new Float64Array(clusters.length);
  const residuals = new Float64Array(clusters.length);
  for (let i = 0; i < clusters.length; i++) {
    shares[i] = workspace.weight[clusters[i]!]!;
    residuals[i] = workspace.residual[clusters[i]!]!;
    workspace.weight[clusters[i]!] = 0;
    workspace.residual[clusters[i]!] = 0;
  }
  return { estimate, clusters, shares, residuals, moments };
}

/** Marks a cluster as met when it adds to the numerator alone. */
const NEGLIGIBLE = 1e-30;

/**
 * The bias and Satterthwaite degrees of freedom of a sum of squared residuals, if clusters with these shares of the
 * weight were equally variable (after Bell and McCaffrey 2002). Equal shares give n/(n−1) and n−1.
 */
function smallSample(shares: Float64Array): { kish: number; inflation: number; df: number } {
  let [s2, s3, s4, s5] = [0, 0, 0, 0];
  for (let i = 0; i < shares.length; i++) {
    const share = shares[i]!;
    const square = share * share;
    s2 += square;
    s3 += square * share;
    s4 += square * square;
    s5 += square * square * share;
  }
  const trace = s2 - 2 * s3 + s2 ** 2;
  const traceOfSquare = s4 + 4 * s2 * s4 - 4 * s5 + s2 ** 4 - 4 * s2 ** 2 * s3 + 2 * s3 ** 2;
  const df = Math.min(shares.length - 1, traceOfSquare > 0 ? trace ** 2 / traceOfSquare : 1);
  return { kish: s2 > 0 ? 1 / s2 : 0, inflation: trace > 0 ? s2 / trace : Number.NaN, df };
}
