import { InputError } from "@sondage/core";
import type { Cell } from "write-excel-file/node";
import { codebookRows, variablesOf } from "../codebook.ts";
import { replaceFile } from "../files.ts";
import type { Writable, WriteOptions } from "../options.ts";
import { recordsOf, tableOf } from "../records.ts";

export interface Sheet {
  /** At most 31 characters. `readTable` passes over a sheet named "Instructions" or "Notes" unless asked for it. */
  name: string;
  data: Writable;
  columns?: readonly string[];
  /** Wrap long text, for a sheet that people will read and fill in. */
  wrap?: boolean;
}

const [MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS] = [2 ** 20, 2 ** 14, 32_767];
const [NARROWEST, WIDEST] = [10, 80];

function tooLarge(path: string, what: string): InputError {
  return new InputError(`Cannot write ${path}: Excel holds at most ${what}. Write CSV or Parquet instead.`);
}

/** Text is stored as text, so none of it can run as a formula. */
function storedValue(cell: unknown, path: string): string | number | null {
  if (cell === null || cell === undefined) return null;
  if (typeof cell === "number") return Number.isFinite(cell) ? cell : null;
  const text = typeof cell === "string" ? cell : JSON.stringify(cell);
  if (text.length > MOST_CHARACTERS) throw tooLarge(path, "32,767 characters in a cell");
  return text;
}

function laidOut({ name, data, columns, wrap }: Sheet, path: string) {
  const { names, rows } = recordsOf(data, columns);
  if (names.length > MOST_COLUMNS) throw tooLarge(path, "16,384 columns");
  const widths = names.map((each) => each.length);
  const cells: Cell[][] = [names.map((value) => ({ value, fontWeight: "bold" }))];
  for (const row of rows) {
    if (cells.length === MOST_ROWS) throw tooLarge(path, "1,048,576 rows");
    const values = row.map((cell) => storedValue(cell, path));
    for (const [index, value] of values.entries()) {
      if (typeof value === "string") widths[index] = Math.max(widths[index]!, value.length);
    }
    cells.push(wrap ? values.map((value) => (value === null ? null : { value, wrap, alignVertical: "top" })) : values);
  }
  const sized = widths.map((width) => ({ width: Math.min(WIDEST, Math.max(NARROWEST, width + 2)) }));
  return { sheet: name, data: cells, columns: sized, stickyRowsCount: 1 };
}

async function workbook(sheets: readonly Sheet[], path: string): Promise<Buffer> {
  const { default: writeXlsxFile } = await import("write-excel-file/node");
  return writeXlsxFile(sheets.map((sheet) => laidOut(sheet, path))).toBuffer();
}

/** Writes several sheets to one .xlsx file. */
export async function writeWorkbook(path: string, sheets: readonly Sheet[]): Promise<void> {
  await replaceFile(path, await workbook(sheets, path));
}

/** The data, then a codebook if there are labels, then the note. */
export function excelFile(data: Writable, options: WriteOptions, path: string): Promise<Buffer> {
  const table = tableOf(data, options);
  const sheets: Sheet[] = [{ name: "data", data: table }];
  const variables = variablesOf(table, options);
  if (variables.some((variable) => variable.label || variable.value_labels.length > 0)) {
    sheets.push({ name: "codebook", data: codebookRows(variables) });
  }
  if (options.note) sheets.push({ name: "about", data: [{ note: options.note }], wrap: true });
  return workbook(sheets, path);
}
