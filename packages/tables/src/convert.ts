import { type Column, numberColumn, type Table } from "@sondage/core";
import { codebookRows } from "./codebook.ts";
import { extensionOf } from "./formats.ts";
import type { ReadOptions } from "./options.ts";
import { readDataset } from "./read.ts";
import { writeTable } from "./write.ts";

export interface ConvertOptions extends ReadOptions {
  /** Also write the dictionary to this file. */
  codebook?: string;
  /** The note for the new file's metadata, given what the table holds. */
  note?: (table: Table) => string | undefined;
}

/** A number that loses nothing by being stored as one: not `007`, nor an id too long for a double. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,14})([.,]\d+)?(e[+-]?\d{1,2})?$/i;

function typed(table: Table, column: Column, keepText: boolean): Column {
  if (column.type === "number" || column.levels.length === 0) return column;
  const commas = column.levels.some((level) => level.includes(","));
  const points = column.levels.some((level) => level.includes("."));
  const numeric = column.levels.every((level) => PLAIN_NUMBER.test(level)) && !(table.decimal_comma ? points : commas);
  return numeric && (commas || !keepText) ? numberColumn(table, column.name) : column;
}

/** Writes a data file in another format, with its labels where that format has room. Returns the table. */
export async function convertTable(from: string, to: string, options: ConvertOptions = {}): Promise<Table> {
  const { table: read, variables } = await readDataset(from, options);
  // From text to text, only decimal commas change: 1.50 stays 1.50.
  const keepText = ["csv", "tsv"].includes(extensionOf(to));
  const hasTypes = read.decimal_comma === undefined;
  const table = hasTypes ? read : { ...read, columns: read.columns.map((column) => typed(read, column, keepText)) };
  const labelled = variables.map(({ name, value_labels, user_missing }) => {
    const numbered = user_missing.filter(({ code }) => typeof code === "number");
    return [name, options.codes ? [...value_labels, ...numbered] : value_labels];
  });
  await writeTable(to, table, { valueLabels: Object.fromEntries(labelled), note: options.note?.(table) });
  if (options.codebook) await writeTable(options.codebook, codebookRows(variables));
  return table;
}
