import type { Column, Data, Table } from "./table.ts";

/** Gathers one column cell by cell, holding each distinct text once. */
export interface ColumnBuilder {
  /** Rows that are never set, and `null`, `undefined`, `NaN` or `""`, are missing. Objects and arrays become JSON. */
  set(row: number, cell: unknown): void;
  /** A number column if every value was a number, and otherwise a text column. */
  finish(length: number): Column;
}

/** A copy with room for `length` cells. The new ones are `missing`. */
function resized<A extends Int32Array | Float64Array>(cells: A, length: number, missing: number): A {
  const copy = new (cells.constructor as new (length: number) => A)(length);
  copy.set(cells.subarray(0, length));
  copy.fill(missing, cells.length);
  return copy;
}

export function columnBuilder(name: string): ColumnBuilder {
  const index = new Map<string, number>();
  let codes = new Int32Array(0);
  // Numbers are kept apart from the texts: most are distinct, and looking each one up would be slow.
  let values = new Float64Array(0);

  return {
    set(row, cell) {
      if (cell === null || cell === undefined || cell === "" || Number.isNaN(cell)) return;
      if (typeof cell === "number") {
        if (row >= values.length) values = resized(values, 2 * row + 8, Number.NaN);
        // Adding 0 turns -0 into 0.
        values[row] = cell + 0;
        return;
      }
      const text = typeof cell === "string" ? cell : JSON.stringify(cell);
      let code = index.get(text);
      if (code === undefined) {
        code = index.size;
        index.set(text, code);
      }
      if (row >= codes.length) codes = resized(codes, 2 * row + 8, -1);
      codes[row] = code;
    },
    finish(length) {
      const levels = [...index.keys()];
      if (values.length === 0) return { type: "text", name, codes: resized(codes, length, -1), levels };
      if (levels.length === 0) return { type: "number", name, values: resized(values, length, Number.NaN) };
      // In a mixed column, 1 and "1" are the same level.
      const text = columnBuilder(name);
      for (let row = 0; row < length; row++) {
        const value = values[row] ?? Number.NaN;
        text.set(row, Number.isNaN(value) ? levels[codes[row] ?? -1] : String(value));
      }
      return text.finish(length);
    },
  };
}

/** A table from a stream of rows. With `names`, just those columns, in that order; otherwise every key met. */
export function tableFromRows(rows: Iterable<object>, names?: readonly string[]): Table {
  const builders = new Map((names ?? []).map((name) => [name, columnBuilder(name)]));
  let length = 0;
  for (const row of rows as Iterable<Record<string, unknown>>) {
    for (const name of names ?? Object.keys(row)) {
      if (!builders.has(name)) builders.set(name, columnBuilder(name));
      builders.get(name)!.set(length, row[name]);
    }
    length++;
  }
  return { length, columns: [...builders.values()].map((builder) => builder.finish(length)) };
}

export function asTable(data: Data): Table {
  return "columns" in data ? data : tableFromRows(data);
}
