import type { Fit } from "./contrasts.ts";
import {
  columnTotals,
  crossProducts,
  type Design,
  groupOuterSum,
  product,
  residualsOf,
  sparseDesign,
  type Term,
} from "./design.ts";
import { symmetricEigen } from "./eigen.ts";
import { gatherRows, type RowGroups } from "./groups.ts";
import { addScaled, dot, invert, type Matrix, multiply, nullSpaceOf, OuterSum, sandwich, whitener } from "./matrix.ts";
import { cr0 } from "./robust.ts";

/** One row for each alternative, with no missing values. */
export interface LogitInput {
  /** 1 for exactly one row of each set, and 0 for the others. */
  chosen: Float64Array;
  /** A code from 0 for each row's choice set. */
  sets: Int32Array;
  terms: readonly Term[];
  /** The same for every row of a set. */
  weights?: Float64Array;
  /** The sets themselves, by default. */
  clusters?: Int32Array;
}

export interface Logit extends Fit {
  sets: number;
  clusters: number;
  log_likelihood: number;
  /** Some choices are predicted perfectly, so some coefficients have no finite estimate and are unidentified. */
  separated: boolean;
}

interface Model extends Pick<LogitInput, "chosen" | "weights"> {
  design: Design;
  sets: RowGroups;
}

const MAX_STEPS = 200;
// Under separation, information drains from some directions. As shares of what they held at the start:
const STOP_CLIMBING = 1e-12;
const UNIDENTIFIED = 1e-7;

/** McFadden's conditional logit by Newton's method, with clustered errors: CR0 times G/(G − 1), on G − 1 df. */
export function conditionalLogit(input: LogitInput): Logit {
  const { chosen, weights } = input;
  const design = sparseDesign(input.terms, chosen.length);
  const model = { design, chosen, weights, sets: gatherRows(input.sets) };
  let at = evaluate(model, new Float64Array(design.columns));
  const start = information(model, at.probabilities);
  const { transform } = whitener(start);
  const tolerance = 1e-18 * Math.abs(at.logLikelihood);

  let current = start;
  let converged = false;
  for (let steps = 0; steps < MAX_STEPS && !converged; steps++) {
    const gradient = columnTotals(design, at.residuals, weights);
    const step = Float64Array.from(split(current, transform, STOP_CLIMBING).inverse, (row) => dot(row, gradient));
    converged = dot(step, gradient) <= tolerance;
    at = climb(model, at, step);
    current = information(model, at.probabilities);
  }

  const { inverse, drained } = split(current, transform, converged ? UNIDENTIFIED : Number.POSITIVE_INFINITY);
  const clusters = input.clusters ? gatherRows(input.clusters) : model.sets;
  const { meat, degreesOfFreedom } = cr0({ design, weights, residuals: at.residuals, clusters });
  const scale = clusters.count / (clusters.count - 1);
  const initial = invert(start);
  return {
    sets: model.sets.count,
    clusters: clusters.count,
    log_likelihood: at.logLikelihood,
    separated: drained.length > 0,
    offsets: design.offsets,
    coefficients: at.coefficients,
    covariance: sandwich(inverse, meat).map((row) => row.map((value) => value * scale)),
    nullSpace: [...nullSpaceOf(start, initial.inverse, initial.kept), ...drained],
    degreesOfFreedom,
  };
}

type Point = ReturnType<typeof evaluate>;

function evaluate({ design, chosen, weights, sets }: Model, coefficients: Float64Array) {
  const { count, starts, rows } = sets;
  const costs = residualsOf(design, new Float64Array(design.rows), coefficients);
  const probabilities = new Float64Array(design.rows);
  let logLikelihood = 0;
  for (let set = 0; set < count; set++) {
    const end = starts[set + 1]!;
    let least = Number.POSITIVE_INFINITY;
    let total = 0;
    for (let i = starts[set]!; i < end; i++) least = Math.min(least, costs[rows[i]!]!);
    for (let i = starts[set]!; i < end; i++) total += Math.exp(least - costs[rows[i]!]!);
    for (let i = starts[set]!; i < end; i++) {
      const row = rows[i]!;
      probabilities[row] = Math.exp(least - costs[row]!) / total;
      if (chosen[row]) logLikelihood += (weights?.[row] ?? 1) * (least - costs[row]! - Math.log(total));
    }
  }
  return { coefficients, probabilities, logLikelihood, residuals: chosen.map((y, row) => y - probabilities[row]!) };
}

/** Takes the step, halved until the likelihood does not fall by more than rounding. */
function climb(model: Model, from: Point, step: Float64Array): Point {
  for (let length = 1; length > 1e-9; length /= 2) {
    const coefficients = from.coefficients.slice();
    addScaled(coefficients, step, length);
    const to = evaluate(model, coefficients);
    if (to.logLikelihood >= from.logLikelihood * (1 + 1e-10) - 1e-10) return to;
  }
  return from;
}

/** The sum over sets of the covariance of x under the choice probabilities: E[xx′] − E[x]·E[x]′. */
function information({ design, weights, sets }: Model, probabilities: Float64Array): Matrix {
  const squares = crossProducts(design, product(probabilities, weights));
  const means = groupOuterSum(design, sets, product(probabilities, weights?.map(Math.sqrt))!);
  const result = means.map((row, i) => row.map((value, j) => squares[i]![j]! - value));
  // A column that never varies within a set leaves only rounding error, which must not pass for information.
  const varies = result.map((row, i) => row[i]! > 1e-13 * squares[i]![i]!);
  return result.map((row, i) => row.map((value, j) => (varies[i] && varies[j] ? value : 0)));
}

/** Inverts the information in the directions that keep more than `floor` of their starting amount, and lists the rest. */
function split(matrix: Matrix, transform: Matrix, floor: number): { inverse: Matrix; drained: Matrix } {
  const { values, vectors } = symmetricEigen(sandwich(transform, matrix));
  const inverse = new OuterSum(matrix.length);
  const drained: Matrix = [];
  for (const [k, direction] of multiply(vectors, transform).entries()) {
    const length = Math.sqrt(values[k]! > floor ? values[k]! : dot(direction, direction));
    const scaled = direction.map((value) => value / length);
    if (values[k]! > floor) inverse.add(scaled);
    else drained.push(scaled);
  }
  return { inverse: inverse.total(), drained };
}
