import { type Matrix, mirror, zeros } from "./matrix.ts";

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

/** A term's columns in the model matrix: row r has `values[r]`, or else 1, in column `offset + codes[r]`. */
interface Block extends Factor {
  offset: number;
  values: Float64Array | undefined;
}

/** A model matrix that is never written out. Each row has one entry per term. */
export interface Design {
  blocks: Block[];
  rows: number;
  columns: number;
}

export function sparseDesign(terms: readonly Term[], rows: number): Design {
  let columns = 0;
  const blocks = terms.map((term): Block => {
    const block =
      "codes" in term
        ? { codes: term.codes, size: term.size, offset: columns, values: undefined }
        : { codes: new Int32Array(rows), size: 1, offset: columns, values: term.values };
    columns += block.size;
    return block;
  });
  return { blocks, rows, columns };
}

/** The product of two columns, where an absent one is all ones. */
function product(a: Float64Array | undefined, b: Float64Array | undefined): Float64Array | undefined {
  return a && b ? a.map((value, row) => value * b[row]!) : (a ?? b);
}

/** X′WX. Between two dummies it is the weight of the rows that have both, so each pair of terms is one cross-table. */
export function crossProducts({ blocks, columns }: Design, weights?: Float64Array): Matrix {
  const result = zeros(columns);
  for (const [index, a] of blocks.entries()) {
    for (const b of blocks.slice(0, index + 1)) {
      const table = crossTable(a, b, product(product(a.values, b.values), weights));
      for (let i = 0; i < a.size; i++)
        result[a.offset + i]!.set(table.subarray(i * b.size, (i + 1) * b.size), b.offset);
    }
  }
  return mirror(result);
}

function crossTable(a: Factor, b: Factor, amounts: Float64Array | undefined): Float64Array {
  const table = new Float64Array(a.size * b.size);
  const [down, across, width] = [a.codes, b.codes, b.size];
  if (amounts) for (let row = 0; row < down.length; row++) table[down[row]! * width + across[row]!]! += amounts[row]!;
  else for (let row = 0; row < down.length; row++) table[down[row]! * width + across[row]!]!++;
  return table;
}

/** X′Wy. */
export function columnTotals(design: Design, outcome: Float64Array, weights?: Float64Array): Float64Array {
  const totals = new Float64Array(design.columns);
  const weighted = product(outcome, weights)!;
  for (const { codes, offset, values } of design.blocks) {
    const amounts = product(weighted, values)!;
    for (let row = 0; row < codes.length; row++) totals[offset + codes[row]!]! += amounts[row]!;
  }
  return totals;
}

/** y − Xβ. */
export function residualsOf(design: Design, outcome: Float64Array, coefficients: Float64Array): Float64Array {
  const residuals = outcome.slice();
  for (const { codes, offset, values } of design.blocks) {
    for (let row = 0; row < codes.length; row++) {
      residuals[row]! -= coefficients[offset + codes[row]!]! * (values ? values[row]! : 1);
    }
  }
  return residuals;
}

/** Adds `factor` times one row of the model matrix to `target`, in place. */
export function addRow(target: Float64Array, { blocks }: Design, row: number, factor: number): void {
  for (let term = 0; term < blocks.length; term++) {
    const { codes, offset, values } = blocks[term]!;
    target[offset + codes[row]!]! += values ? factor * values[row]! : factor;
  }
}
