import { range } from "@sondage/core";
import { countCodes, type RowGroups } from "./groups.ts";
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
      // Once a block has codes of its own, they can be written over.
      last.codes = crossCodes(last.codes, term, last.columns[0]?.length === 1 ? new Int32Array(rows) : last.codes);
      last.columns = last.columns.flatMap((earlier) => own.map((column) => [...earlier, ...column]));
    } else blocks.push({ codes: term.codes, columns: own });
  }
  return { blocks, offsets, rows, columns };
}

/** A factor with a level for each pair of levels: `a * second.size + b`. */
export function crossed(first: Factor, second: Factor): Factor {
  const codes = crossCodes(first.codes, second, new Int32Array(first.codes.length));
  return { codes, size: first.size * second.size };
}

function crossCodes(first: Int32Array, { codes: second, size }: Factor, into: Int32Array): Int32Array {
  for (let row = 0; row < into.length; row++) {
    const a = first[row]!;
    const b = second[row]!;
    into[row] = (a | b) < 0 ? -1 : a * size + b;
  }
  return into;
}

/** The product of two columns, where an absent one is all ones. */
export function product(a: Float64Array | undefined, b: Float64Array | undefined): Float64Array | undefined {
  return a && b ? a.map((value, row) => value * b[row]!) : (a ?? b);
}

/** X′WX. Between two dummies it is the weight of the rows that have both, so each pair of blocks is one cross-table. */
export function crossProducts({ blocks, columns }: Design, weights?: Float64Array): Matrix {
  const result = zeros(columns);
  for (const [index, a] of blocks.entries()) {
    let margin: number[] | undefined;
    for (const b of blocks.slice(0, index)) {
      const table = crossTable(a, b, product(product(a.values, b.values), weights));
      const width = b.columns.length;
      const lines = a.columns.map((_, code) => table.subarray(code * width, (code + 1) * width));
      for (const [code, own] of a.columns.entries()) for (const i of own) addToColumns(result[i]!, b, lines[code]!);
      if (!a.values && !b.values) margin ??= lines.map((line) => line.reduce((sum, cell) => sum + cell, 0));
    }
    // A block with itself needs only each code's total, which another table's margin has.
    const amounts = product(product(a.values, a.values), weights);
    const totals = margin ?? (amounts ? codeTotals(a, amounts) : countCodes(a.codes, a.columns.length));
    for (const [code, own] of a.columns.entries())
      for (const i of own) for (const j of own) result[i]![j]! += totals[code]!;
  }
  return mirror(result);
}

/** Adds each code's amount to all of that code's columns. */
function addToColumns(target: Float64Array, { columns }: Block, amounts: Float64Array): void {
  for (let code = 0; code < amounts.length; code++) {
    const own = columns[code]!;
    for (let i = 0; i < own.length; i++) target[own[i]!]! += amounts[code]!;
  }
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
  for (const block of design.blocks) addToColumns(totals, block, codeTotals(block, product(weighted, block.values)!));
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
  if (values) for (let row = 0; row < codes.length; row++) residuals[row]! -= effects[0]! * values[row]!;
  else for (let row = 0; row < codes.length; row++) residuals[row]! -= effects[codes[row]!]!;
}

/**
 * Σ s·s′ over groups, where s is the group's total of `amounts` times its rows of the model matrix. With `wanted`, only
 * those columns are summed, and the rest are 0.
 */
export function groupOuterSum(
  { blocks, columns }: Design,
  groups: RowGroups,
  amounts: Float64Array,
  wanted = range(columns),
): Matrix {
  // The other columns share one last slot, which is never read.
  const slots = new Int32Array(columns).fill(wanted.length);
  for (const [slot, column] of wanted.entries()) slots[column] = slot;
  const parts = blocks.map(({ codes, columns, values }) => ({
    codes,
    width: columns[0]?.length ?? 0,
    slots: Int32Array.from(columns.flat(), (column) => slots[column]!),
    amounts: product(amounts, values)!,
  }));
  const sum = new OuterSum(wanted.length);
  const total = new Float64Array(wanted.length + 1);
  const used = total.subarray(0, wanted.length);
  for (let group = 0; group < groups.count; group++) {
    for (let index = 0; index < parts.length; index++) addGroup(total, parts[index]!, groups, group);
    sum.add(used);
    for (let slot = 0; slot < total.length; slot++) total[slot] = 0;
  }
  const small = sum.total();
  return Array.from(slots, (i) => Float64Array.from(slots, (j) => small[i]?.[j] ?? 0));
}

/** A block whose code c adds its row's amount to the `width` slots from `slots[c * width]` on. */
interface FlatBlock {
  codes: Int32Array;
  width: number;
  slots: Int32Array;
  amounts: Float64Array;
}

function addGroup(total: Float64Array, block: FlatBlock, { starts, rows }: RowGroups, group: number): void {
  const { codes, width, slots, amounts } = block;
  for (let i = starts[group]!, end = starts[group + 1]!; i < end; i++) {
    const row = rows[i]!;
    const amount = amounts[row]!;
    let at = codes[row]! * width;
    // Most blocks hold one to three factors, and a loop that short costs more than its work.
    total[slots[at++]!]! += amount;
    if (width > 1) total[slots[at++]!]! += amount;
    if (width > 2) total[slots[at++]!]! += amount;
    for (let more = 3; more < width; more++) total[slots[at++]!]! += amount;
  }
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
