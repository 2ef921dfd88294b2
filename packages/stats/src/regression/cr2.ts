// Bell and McCaffrey's bias-reduced errors, as generalised by Pustejovsky and Tipton (2018), with independent errors of
// equal variance as the working model. In the comments M is the bread, H = X·M·X′W, and S = M·X′W²X·M.
import { groupBy, range } from "@sondage/core";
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
  /** Its own index, then those of the clusters that differ from it only in their residuals. */
  alike: number[];
}

/** For an X of up to this many entries, the adjustments are kept, and not worked out again for each test. */
const KEPT_ENTRIES = 500_000;

export function cr2(solution: Solution): Errors {
  const { design, weights, bread } = solution;
  const squared = weights?.map((weight) => weight * weight);
  const spread = squared ? sandwich(bread, crossProducts(design, squared)) : bread;
  const groups = alikeClusters(solution);
  const afresh = { [Symbol.iterator]: () => adjustedClusters(solution, spread, groups) };
  const adjusted = design.rows * design.columns <= KEPT_ENTRIES ? [...afresh] : afresh;
  const meat = new OuterSum(design.columns);
  for (const { wx, residuals, adjustment, alike } of adjusted) {
    for (const index of alike) {
      meat.add(times(times(index === alike[0] ? residuals : residualsAt(solution, index), adjustment), wx));
    }
  }
  return { meat: meat.total(), degreesOfFreedom: (contrasts) => satterthwaite(solution, spread, adjusted, contrasts) };
}

/** Groups the small clusters that have the same rows of X and the same weights. An experiment has few such groups. */
function alikeClusters({ design, weights, clusters }: Solution): number[][] {
  const patternOf = (index: number): string | number => {
    const members = rowsInGroup(clusters, index);
    if (members.length > design.columns) return index;
    let pattern = "";
    for (const row of members) {
      for (const { codes, values } of design.blocks) pattern += `${codes[row]} ${values?.[row] ?? ""} `;
      pattern += `${weights?.[row] ?? ""};`;
    }
    return pattern;
  };
  return [...groupBy(range(clusters.count), patternOf).values()];
}

function residualsAt({ residuals, clusters }: Solution, index: number): Float64Array {
  return new Float64Array(rowsInGroup(clusters, index)).map((row) => residuals[row]!);
}

function* adjustedClusters(solution: Solution, spread: Matrix, groups: number[][]): Generator<AdjustedCluster> {
  for (const alike of groups) {
    const cluster = clusterAt(solution, alike[0]!);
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
    yield { block, adjustment: inverseSquareRoot(block), alike, ...cluster };
  }
}

/**
 * CR2 depends on a cluster only through the inner products of the columns of [X, WX, e]. So a cluster with more rows
 * than X has columns is replaced by the Cholesky factor of those products, and its cost stays linear in its size.
 */
function clusterAt(solution: Solution, index: number): Cluster {
  const { design, weights, residuals, clusters } = solution;
  const width = design.columns;
  const members = [...rowsInGroup(clusters, index)];
  if (members.length <= width) {
    const rowOf = (row: number, factor: number): Float64Array => {
      const entries = new Float64Array(width);
      addRow(entries, design, row, factor);
      return entries;
    };
    const x = members.map((row) => rowOf(row, 1));
    const wx = weights ? members.map((row) => rowOf(row, weights[row]!)) : x;
    return { x, wx, residuals: residualsAt(solution, index) };
  }

  const start = weights ? width : 0;
  const end = start + width;
  const joined = new Float64Array(end + 1);
  const weighted = joined.subarray(start);
  const products = new OuterSum(end + 1);
  for (const row of members) {
    addRow(joined.fill(0), design, row, 1);
    if (weights) addRow(weighted, design, row, weights[row]!);
    joined[end] = residuals[row]!;
    products.add(joined);
  }
  const rows = cholesky(products.total()).factor;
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
function satterthwaite(
  solution: Solution,
  spread: Matrix,
  adjusted: Iterable<AdjustedCluster>,
  contrasts: Matrix,
): number[] {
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
  for (const { x, wx, block, adjustment, alike } of adjusted) {
    for (const sum of sums) {
      const unadjusted = new Float64Array(wx.length).map((_, row) => dot(wx[row]!, sum.direction));
      const a = times(unadjusted, adjustment);
      const z = weights ? concat(times(a, x), times(a, wx)) : times(a, x);
      const entry = dot(times(a, block), a);
      sum.trace += alike.length * entry;
      sum.diagonal += alike.length * (entry ** 2 - (entry - dot(a, a)) ** 2);
      sum.products.add(alike.length > 1 ? z.map((value) => value * Math.sqrt(alike.length)) : z);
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
