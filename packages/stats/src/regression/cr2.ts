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

/** About 100 MB of adjusted clusters are kept. Any others are worked out again for each test. */
const KEPT_ENTRIES = 12_000_000;
/** What a row of a matrix takes besides its entries. */
const ROW_OVERHEAD = 16;

export function cr2(solution: Solution): Errors {
  const { design, weights, bread } = solution;
  const squared = weights?.map((weight) => weight * weight);
  const spread = squared ? sandwich(bread, crossProducts(design, squared)) : bread;
  const adjusted = adjustedClusters(solution, spread);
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

function adjustedClusters(solution: Solution, spread: Matrix): Iterable<AdjustedCluster> {
  const groups = alikeClusters(solution);
  const kept: AdjustedCluster[] = [];
  let room = KEPT_ENTRIES;
  return {
    *[Symbol.iterator]() {
      yield* kept;
      for (const alike of groups.slice(kept.length)) {
        const cluster = adjust(solution, spread, alike);
        const rows = cluster.x.length;
        room -= 2 * rows * (rows + solution.design.columns + 2 * ROW_OVERHEAD);
        if (room > 0) kept.push(cluster);
        yield cluster;
      }
    },
  };
}

function adjust(solution: Solution, spread: Matrix, alike: number[]): AdjustedCluster {
  const { x, wx, residuals } = clusterAt(solution, alike[0]!);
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
  return { x, wx, residuals, block, adjustment: inverseSquareRoot(block), alike };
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
    const x = zeros(members.length, width);
    const wx = weights ? zeros(members.length, width) : x;
    for (const [i, row] of members.entries()) {
      addRow(x[i]!, design, row, 1);
      if (weights) addRow(wx[i]!, design, row, weights[row]!);
    }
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
  const z = new Float64Array(core.length);
  const [plain, weighted] = [z.subarray(0, bread.length), z.subarray(bread.length)];
  for (const { x, wx, block, adjustment, alike } of adjusted) {
    const [a, scratch] = zeros(2, x.length) as [Float64Array, Float64Array];
    for (const sum of sums) {
      for (let row = 0; row < wx.length; row++) scratch[row] = dot(wx[row]!, sum.direction);
      times(scratch, adjustment, a);
      times(a, x, plain);
      if (weights) times(a, wx, weighted);
      const entry = dot(times(a, block, scratch), a);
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
