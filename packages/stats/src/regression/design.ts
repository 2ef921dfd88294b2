import type { RowGroups } from "./groups.ts";
import { type Matrix, mirror, OuterSum, zeros } from "./matrix.ts";

/** A categorical predictor, with a dummy for every level. `codes` run from 0 to `size - 1`; -1 is missing. */
export interface Factor {
  codes: Int32Array;
  size: number;
}

/** A numeric predictor; `NaN` is missing. Centre one whose mean dwarfs its spread. */
export interface Covariate {
  values: Float64Array;
}

export type Term = Factor | Covariate;

/** Some columns of the model matrix: row r has `values[r]`, or else 1, in each of `columns[codes[r]]`. */
interface Block {
  codes: Int32Array;
  columns: number[][];
  values?: Float64Array;
}

/** A model matrix that is never written out. */
export interface Design {
  blocks: Block[];
  /** Each term's first column. */
  offsets: number[];
  rows: number;
  columns: number;
}

/** Small factors share a block, with a code for each combination of levels, so one pass over the rows serves them all. */
const MAX_COMBINATIONS = 256;

export function sparseDesign(terms: readonly Term[], rows: number): Design {
  const blocks: Block[] = [];
  const offsets: number[] = [];
  let columns = 0;
  for (const term of terms) {
    offsets.push(columns);
    if ("values" in term) {
      blocks.push({ codes: new Int32Array(rows), columns: [[columns++]], values: term.values });
      continue;
    }
    const own = Array.from({ length: term.size }, () => [columns++]);
    const last = blocks.at(-1);
    if (last && !last.values && last.columns.length * term.size <= Math.min(MAX_COMBINATIONS, Math.sqrt(rows))) {
      last.codes = crossed({ codes: last.codes, size: last.columns.length }, term).codes;
      last.columns = last.columns.flatMap((earlier) => own.map((column) => [...earlier, ...column]));
    } else blocks.push({ codes: term.codes, columns: own });
  }
  return { blocks, offsets, rows, columns };
}

/** A factor with a level for each pair of levels: `a * second.size + b`. */
export function crossed(first: Factor, second: Factor): Factor {
  const codes = new Int32Array(first.codes.length);
  for (let row = 0; row < codes.length; row++) {
    const a = first.codes[row]!;
    const b = second.codes[row]!;
    codes[row] = a < 0 || b < 0 ? -1 : a * second.size + b;
  }
  return { codes, size: first.size * second.size };
}

/** The product of two columns, where an absent one is all ones. */
export function product(a: Float64Array | undefined, b: Float64Array | undefined): Float64Array | undefined {
  return a && b ? a.map((value, row) => value * b[row]!) : (a ?? b);
}

/** X′WX. Between two dummies it is the weight of the rows that have both, so each pair of blocks is one cross-table. */
export function crossProducts({ blocks, columns }: Design, weights?: Float64Array): Matrix {
  const result = zeros(columns);
  for (const [index, a] of blocks.entries()) {
    for (const b of blocks.slice(0, index + 1)) {
      const table = crossTable(a, b, product(product(a.values, b.values), weights));
      for (let cell = 0; cell < table.length; cell++) {
        if (table[cell] === 0) continue;
        for (const i of a.columns[Math.floor(cell / b.columns.length)]!) {
          for (const j of b.columns[cell % b.columns.length]!) {
            result[i]![j]! += table[cell]!;
          }
        }
      }
    }
  }
  return mirror(result);
}

function crossTable({ codes: down, columns }: Block, b: Block, amounts: Float64Array | undefined): Float64Array {
  const across = b.codes;
  const width = b.columns.length;
  const table = new Float64Array(columns.length * width);
  if (amounts) for (let row = 0; row < down.length; row++) table[down[row]! * width + across[row]!]! += amounts[row]!;
  else for (let row = 0; row < down.length; row++) table[down[row]! * width + across[row]!]!++;
  return table;
}

/** X′Wy. */
export function columnTotals(design: Design, outcome: Float64Array, weights?: Float64Array): Float64Array {
  const totals = new Float64Array(design.columns);
  const weighted = product(outcome, weights)!;
  for (const block of design.blocks) {
    for (const [code, total] of codeTotals(block, product(weighted, block.values)!).entries()) {
      for (const column of block.columns[code]!) totals[column]! += total;
    }
  }
  return totals;
}

function codeTotals({ codes, columns }: Block, amounts: Float64Array): Float64Array {
  const totals = new Float64Array(columns.length);
  for (let row = 0; row < codes.length; row++) totals[codes[row]!]! += amounts[row]!;
  return totals;
}

/** y − Xβ. */
export function residualsOf(design: Design, outcome: Float64Array, coefficients: Float64Array): Float64Array {
  const residuals = outcome.slice();
  for (const block of design.blocks) {
    const effects = Float64Array.from(block.columns, (own) =>
      own.reduce((sum, column) => sum + coefficients[column]!, 0),
    );
    subtractEffects(residuals, block, effects);
  }
  return residuals;
}

function subtractEffects(residuals: Float64Array, { codes, values }: Block, effects: Float64Array): void {
  for (let row = 0; row < codes.length; row++) residuals[row]! -= effects[codes[row]!]! * (values ? values[row]! : 1);
}

/** Σ s·s′ over groups, where s is the group's total of `amounts` times its rows of the model matrix. */
export function groupOuterSum(design: Design, { count, starts, rows }: RowGroups, amounts: Float64Array): Matrix {
  const sum = new OuterSum(design.columns);
  const total = new Float64Array(design.columns);
  for (let group = 0; group < count; group++) {
    for (let i = starts[group]!; i < starts[group + 1]!; i++) addRow(total, design, rows[i]!, amounts[rows[i]!]!);
    sum.add(total);
    total.fill(0);
  }
  return sum.total();
}

/** Adds `factor` times one row of the model matrix to `target`, in place. */
export function addRow(target: Float64Array, { blocks }: Design, row: number, factor: number): void {
  for (let index = 0; index < blocks.length; index++) {
    const { codes, columns, values } = blocks[index]!;
    const own = columns[codes[row]!]!;
    const amount = values ? factor * values[row]! : factor;
    for (let i = 0; i < own.length; i++) target[own[i]!]! += amount;
  }
}
