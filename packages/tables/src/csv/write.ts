import type { Writable, WriteOptions } from "../options.ts";
import { recordsOf } from "../records.ts";
import { neutralise } from "./formula.ts";

// Other separators are quoted too: a spreadsheet that splits on one of them would find a new cell, and maybe a formula.
const NEEDS_QUOTES = /[",;\t\n\r|]|^ | $/;

function field(cell: unknown): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "number") return Number.isFinite(cell) ? String(cell) : "";
  const text = typeof cell === "string" ? neutralise(cell) : JSON.stringify(cell);
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function* csvLines(data: Writable, options: WriteOptions, separator: string): Generator<string> {
  const { names, rows } = recordsOf(data, options.columns);
  // A row of one missing cell is quoted, because readers skip blank lines.
  const line = (cells: readonly unknown[]) => `${cells.map(field).join(separator) || '""'}\n`;
  if (options.bom) yield "\ufeff";
  if (names.length > 0) yield line(names);
  for (const row of rows) yield line(row);
}

/** The text that `writeTable` would put in a .csv file. */
export function toCsv(data: Writable, options: Pick<WriteOptions, "columns" | "bom"> = {}): string {
  return [...csvLines(data, options, ",")].join("");
}
