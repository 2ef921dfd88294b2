import { InputError } from "./errors.ts";
import { fold, suggest } from "./names.ts";

interface Named {
  name: string;
  /** The question wording or variable label. */
  label?: string;
}

export interface NumberColumn extends Named {
  type: "number";
  /** `NaN` is missing. */
  values: Float64Array;
}

export interface TextColumn extends Named {
  type: "text";
  /** Indices into `levels`; -1 is missing. */
  codes: Int32Array;
  /** As typed, in declared order or else in order of appearance. A level may be unused. */
  levels: string[];
}

export type Column = NumberColumn | TextColumn;

/** Columnar data. Text files give text columns, so `007` stays `007`; `numberColumn` reads them as numbers on demand. */
export interface Table {
  length: number;
  columns: Column[];
  /** The file that it came from, for messages. */
  source?: string;
  /** Each row's line in that file, for messages. */
  lines?: Int32Array;
  /** Its text cells write decimals with a comma. */
  decimal_comma?: boolean;
}

export type Cell = string | number | null;

export type Row = Record<string, Cell>;

/** What estimators accept: a table, or plain rows for convenience. */
export type Data = Table | readonly object[];

/** "adults.csv, line 12", or "Row 11" where there is no file. */
export function placeOf(table: Table, row: number): string {
  if (table.source === undefined) return `Row ${row + 1}`;
  return table.lines ? `${table.source}, line ${table.lines[row]}` : `${table.source}, row ${row + 1}`;
}

/** The form in which two column names count as the same. */
export const looseName = (name: string): string => fold(name).replace(/[ .-]/g, "_");

/** The column of that name, or else the only one that differs just in case, spaces, points or hyphens. */
export function findColumn(table: Table, name: string): Column | undefined {
  const exact = table.columns.find((column) => column.name === name);
  if (exact) return exact;
  const alike = table.columns.filter((column) => looseName(column.name) === looseName(name));
  return alike.length === 1 ? alike[0] : undefined;
}

/** Like `findColumn`, but a missing column is the user's error. */
export function getColumn(table: Table, name: string): Column {
  const column = findColumn(table, name);
  if (column) return column;
  const names = table.columns.map((each) => each.name);
  throw new InputError(`${table.source ?? "The table"} has no column "${name}". ${suggest(name, names)}`);
}

export function cellAt(column: Column, row: number): Cell {
  if (column.type === "text") return column.levels[column.codes[row]!] ?? null;
  const value = column.values[row]!;
  return Number.isNaN(value) ? null : value;
}

export function* rowsOf(table: Table): Generator<Row> {
  for (let row = 0; row < table.length; row++) {
    yield Object.fromEntries(table.columns.map((column) => [column.name, cellAt(column, row)]));
  }
}

/** The given rows, in the given order. Levels are kept, used or not. */
export function takeRows(table: Table, rows: ArrayLike<number>): Table {
  const take = <A extends Int32Array | Float64Array>(from: A, to: A): A => {
    for (let i = 0; i < rows.length; i++) to[i] = from[rows[i]!]!;
    return to;
  };
  const columns = table.columns.map(
    (column): Column =>
      column.type === "text"
        ? { ...column, codes: take(column.codes, new Int32Array(rows.length)) }
        : { ...column, values: take(column.values, new Float64Array(rows.length)) },
  );
  return {
    ...table,
    length: rows.length,
    columns,
    lines: table.lines && take(table.lines, new Int32Array(rows.length)),
  };
}
