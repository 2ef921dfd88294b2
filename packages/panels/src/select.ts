import { cellAt, checked, fold, InputError, type Row, range, suggest, type Table, within } from "@sondage/core";
import { readField } from "./fields.ts";
import { type PanelSpec, rowNumbersSchema } from "./schema.ts";

export interface Selection {
  /** Row numbers from 1, one true or false for each row, or a test of a row. */
  rows?: readonly number[] | readonly boolean[] | ((row: Row) => boolean);
  /** The value, or values, that a column must have. */
  where?: PanelSpec["where"];
}

/** The indices of the selected rows. */
export function selectRows(table: Table, { rows, where = {} }: Selection): number[] {
  let selected = within(["rows"], () => listedRows(table, rows));
  for (const [name, wanted] of Object.entries(where)) {
    within(["where", name], () => {
      const { codes, values } = readField(table, name);
      const allowed = new Set([wanted].flat().map((value) => levelIndex(name, values, value)));
      selected = selected.filter((row) => allowed.has(codes[row]!));
    });
  }
  if (selected.length > 0) return selected;
  const source = table.source ?? "the table";
  throw new InputError(
    table.length === 0 ? `There are no rows in ${source}.` : `No row of ${source} is selected. Widen rows or where.`,
  );
}

/** The place of a value among a field's levels, whatever its case. An unknown one is the user's error. */
export function levelIndex(name: string, levels: readonly (string | number)[], value: string | number): number {
  const wanted = fold(String(value));
  const index = levels.findIndex((level) => fold(String(level)) === wanted);
  if (index >= 0) return index;
  throw new InputError(`Nobody has ${name} "${value}". ${suggest(String(value), levels.map(String))}`);
}

function listedRows(table: Table, rows: Selection["rows"]): number[] {
  if (rows === undefined) return range(table.length);
  if (typeof rows === "function") {
    const rowAt = (row: number) =>
      Object.fromEntries(table.columns.map((column) => [column.name, cellAt(column, row)]));
    return range(table.length).filter((row) => rows(rowAt(row)));
  }
  if (rows.length > 0 && rows.every((entry) => typeof entry === "boolean")) {
    if (rows.length === table.length) return range(table.length).filter((row) => rows[row]);
    throw new InputError(`rows has ${rows.length} entries for ${table.length} rows. Give true or false for each row.`);
  }
  const numbers = checked(rowNumbersSchema, rows, "rows");
  const beyond = numbers.find((number) => number > table.length);
  if (beyond === undefined) return [...new Set(numbers)].map((number) => number - 1);
  throw new InputError(`There is no row ${beyond}: ${table.source ?? "the table"} has ${table.length}.`);
}
