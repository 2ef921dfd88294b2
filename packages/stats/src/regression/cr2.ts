// Bell and McCaffrey's bias-reduced errors, as generalised by Pustejovsky and Tipton (2018), with independent errors of
// equal variance as the working model. In the comments M is the bread, H = X·M·X′W, and S = M·X′W²X·M.
import { addRow, crossProducts } from "./design.ts";
import { inverseSquareRoot } from "./eigen.ts";
import { rowsInGroup } from "./groups.ts";
import { cholesky, dot, type Matrix, multiply, OuterSum, sandwich, times, zeros } from "./matrix.ts";
import type { Errors, Solution } from "./robust.ts";

/** One cluster's rows of X, WX and the residuals. */
interface Cluster {
  x: Matrix;
  wx: Matrix;
  residuals: Float64Array;
}

interface AdjustedCluster extends Cluster {
  /** The cluster's block of (I − H)(I − H)′. */
  block: Matrix;
  /** A, the block's inverse square root. */
  adjustment: Matrix;
}

export function cr2(solution: Solution): Errors {
  const { design, weights, bread } = solution;
  const squared = weights?.map((weight) => weight * weight);
  const spread = squared ? sandwich(bread, crossProducts(design, squared)) : bread;
  const meat = new OuterSum(design.columns);
  for (const { wx, residuals, adjustment } of adjustedClusters(solution, spread)) {
    meat.add(times(times(residuals, adjustment), wx));
  }
  return { meat: meat.total(), degreesOfFreedom: (contrasts) => satterthwaite(solution, spread, contrasts) };
}

function* adjustedClusters(solution: Solution, spread: Matrix): Generator<AdjustedCluster> {
  for (let index = 0; index < solution.clusters.count; index++) {
    const cluster = clusterAt(solution, index);
    const { x, wx } = cluster;
    const xm = multiply(x, solution.bread);
    const xs = solution.weights && multiply(x, spread);
    const block = zeros(x.length);
    for (let i = 0; i < x.length; i++) {
      for (let j = 0; j <= i; j++) {
        const hat = dot(xm[i]!, wx[j]!);
        const taken = xs ? hat + dot(xm[j]!, wx[i]!) - dot(xs[i]!, x[j]!) : hat;
        block[i]![j] = (i === j ? 1 : 0) - taken;
        block[j]![i] = block[i]![j]!;
      }
    }
    yield { ...cluster, block, adjustment: inverseSquareRoot(block) };
  }
}

/**
 * CR2 depends on a cluster only through the inner products of the columns of [X, WX, e]. So a cluster with more rows
 * than X has columns is replaced by the Cholesky factor of those products, and its cost stays linear in its size.
 */
function clusterAt({ design, weights, residuals, clusters }: Solution, index: number): Cluster {
  const width = design.columns;
  const start = weights ? width : 0;
  const end = start + width;
  const joined = (row: number): Float64Array => {
    const entries = new Float64Array(end + 1);
    addRow(entries, design, row, 1);
    if (weights) addRow(entries.subarray(start), design, row, weights[row]!);
    entries[end] = residuals[row]!;
    return entries;
  };
  const members = rowsInGroup(clusters, index);
  let rows: Matrix;
  if (members.length <= width) rows = Array.from(members, joined);
  else {
    const products = new OuterSum(end + 1);
    for (const row of members) products.add(joined(row));
    rows = cholesky(products.total()).factor;
  }
  return {
    x: rows.map((row) => row.subarray(0, width)),
    wx: rows.map((row) => row.subarray(start, end)),
    residuals: Float64Array.from(rows, (row) => row[end]!),
  };
}

/**
 * For a contrast c, let a = A·WX·M·c in each cluster. The variance estimate is a quadratic form whose G × G matrix is
 * P = diag(a′a) + Z·C·Z′, and df = (tr P)² / tr(P²). Z has the rows X′a and C = −M; with weights Z has the rows
 * [X′a, X′Wa] and C = [S, −M; −M, 0]. Summing Z′Z gives tr(P²) without ever forming P.
 */
function satterthwaite(solution: Solution, spread: Matrix, contrasts: Matrix): number[] {
  const { weights, bread } = solution;
  const negated = bread.map((row) => row.map((value) => -value));
  const core = weights
    ? [
        ...spread.map((row, i) => concat(row, negated[i]!)),
        ...negated.map((row) => concat(row, new Float64Array(row.length))),
      ]
    : negated;
  const sums = multiply(contrasts, bread).map((direction) => ({
    direction,
    trace: 0,
    diagonal: 0,
    products: new OuterSum(core.length),
  }));
  for (const { x, wx, block, adjustment } of adjustedClusters(solution, spread)) {
    for (const sum of sums) {
      const unadjusted = new Float64Array(wx.length).map((_, row) => dot(wx[row]!, sum.direction));
      const a = times(unadjusted, adjustment);
      const z = weights ? concat(times(a, x), times(a, wx)) : times(a, x);
      const entry = dot(times(a, block), a);
      sum.trace += entry;
      sum.diagonal += entry ** 2 - (entry - dot(a, a)) ** 2;
      sum.products.add(z);
    }
  }
  return sums.map(({ trace, diagonal, products }, index) => {
    // tr P is the contrast's true variance, unless part of it rests on a single cluster and cannot be estimated.
    const variance = dot(times(contrasts[index]!, spread), contrasts[index]!);
    if (trace < variance * (1 - 1e-6)) return Number.NaN;
    return trace ** 2 / (diagonal + traceOfSquare(multiply(core, products.total())));
  });
}

function concat(a: Float64Array, b: Float64Array): Float64Array {
  const joined = new Float64Array(a.length + b.length);
  joined.set(a);
  joined.set(b, a.length);
  return joined;
}

function traceOfSquare(matrix: Matrix): number {
  let sum = 0;
  for (const [i, row] of matrix.entries()) for (const [j, value] of row.entries()) sum += value * matrix[j]![i]!;
  return sum;
}
