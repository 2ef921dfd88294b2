import { addRow, crossProducts, type Design, groupOuterSum, product } from "./design.ts";
import type { RowGroups } from "./groups.ts";
import { dot, type Matrix, times } from "./matrix.ts";

/** A least-squares solution, before its errors are estimated. */
export interface Solution {
  design: Design;
  weights: Float64Array | undefined;
  residuals: Float64Array;
  /** M, a generalised inverse of X′WX. */
  bread: Matrix;
  rank: number;
  /** The columns outside which M is 0, so that the meat is needed for them alone. */
  kept?: number[];
  clusters: RowGroups;
}

/** The middle of the sandwich M·meat·M, and the degrees of freedom that go with it. */
export interface Errors {
  meat: Matrix;
  /** For each contrast, given as a vector over the columns. `NaN` where its variance cannot be estimated. */
  degreesOfFreedom(contrasts: Matrix): number[];
}

/** Liang and Zeger's cluster-robust errors, on G − 1 degrees of freedom. */
export function cr0(solution: Omit<Solution, "bread" | "rank">): Errors {
  const { design, weights, residuals, clusters, kept } = solution;
  const { count } = clusters;
  const meat = groupOuterSum(design, clusters, product(residuals, weights)!, kept);
  return { meat, degreesOfFreedom: (contrasts) => contrasts.map(() => count - 1) };
}

/** CR0 times G/(G − 1) · (N − 1)/(N − K), as in Stata. */
export function cr1(solution: Solution): Errors {
  const { design, rank, clusters } = solution;
  const scale = (clusters.count / (clusters.count - 1)) * ((design.rows - 1) / (design.rows - rank));
  const errors = cr0(solution);
  return { ...errors, meat: errors.meat.map((row) => row.map((value) => value * scale)) };
}

const ROUNDING = 1e-9;

/** MacKinnon and White's errors for independent rows, on N − K degrees of freedom. */
export function hc2({ design, weights, residuals, bread, rank }: Solution): Errors {
  const x = new Float64Array(design.columns);
  // A row that is fitted exactly, such as the only member of an arm, says nothing about its own variance.
  const exact: Matrix = [];
  const squares = residuals.map((residual, row) => {
    addRow(x.fill(0), design, row, 1);
    const weight = weights?.[row] ?? 1;
    const influence = times(x, bread).map((value) => value * weight);
    const leverage = dot(x, influence);
    if (leverage < 1 - ROUNDING) return (weight * residual) ** 2 / (1 - leverage);
    exact.push(influence);
    return 0;
  });
  const restsOnExact = (contrast: Float64Array) => exact.some((each) => Math.abs(dot(each, contrast)) > ROUNDING);
  return {
    meat: crossProducts(design, squares),
    degreesOfFreedom: (contrasts) => contrasts.map((each) => (restsOnExact(each) ? Number.NaN : design.rows - rank)),
  };
}
