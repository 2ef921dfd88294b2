import type { Column, Data, Table } from "./table.ts";

/** Gathers one column cell by cell, holding each distinct value once. */
export interface ColumnBuilder {
  /** Rows that are never set, and `null`, `undefined`, `NaN` or `""`, are missing. Objects and arrays become JSON. */
  set(row: number, cell: unknown): void;
  /** A number column if every value was a number, and otherwise a text column. */
  finish(length: number): Column;
}

export function columnBuilder(name: string): ColumnBuilder {
  const index = new Map<string | number, number>();
  let codes = new Int32Array(64).fill(-1);

  function reserve(length: number): void {
    if (length <= codes.length) return;
    const grown = new Int32Array(Math.max(length, codes.length * 2)).fill(-1);
    grown.set(codes);
    codes = grown;
  }

  return {
    set(row, cell) {
      if (cell === null || cell === undefined || cell === "" || Number.isNaN(cell)) return;
      const value = typeof cell === "string" || typeof cell === "number" ? cell : JSON.stringify(cell);
      let code = index.get(value);
      if (code === undefined) {
        code = index.size;
        index.set(value, code);
      }
      reserve(row + 1);
      codes[row] = code;
    },
    finish(length) {
      reserve(length);
      const used = codes.slice(0, length);
      const distinct = [...index.keys()];
      if (distinct.every((value) => typeof value === "string"))
        return { type: "text", name, codes: used, levels: distinct };
      if (distinct.every((value) => typeof value === "number")) {
        return { type: "number", name, values: new Float64Array(used).map((code) => distinct[code] ?? Number.NaN) };
      }
      // In a mixed column, 1 and "1" are the same level.
      const text = columnBuilder(name);
      for (const [row, code] of used.entries()) text.set(row, distinct[code]?.toString());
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
