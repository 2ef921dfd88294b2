import { getColumn, type Table } from "@sondage/core";
import { variablesOf } from "./codebook.ts";
import { readCsv } from "./csv/read.ts";
import { readBytes } from "./files.ts";
import { type Format, formatOf } from "./formats.ts";
import { readJson } from "./json.ts";
import type { Dataset, Variable } from "./labelled.ts";
import { checkBytes } from "./limits.ts";
import type { ReadOptions } from "./options.ts";
import { readParquet } from "./parquet/read.ts";
import { readSpss } from "./spss/read.ts";
import { readStata } from "./stata/read.ts";
import { asUtf8 } from "./text.ts";

const READERS: Record<Format, (bytes: Buffer, source: string, options: ReadOptions) => Promise<Dataset>> = {
  csv: readCsv,
  json: readJson,
  spss: readSpss,
  stata: readStata,
  parquet: readParquet,
  excel: async (...given) => (await import("./excel/read.ts")).readExcel(...given),
};

async function parseDataset(content: Uint8Array, name: string, options: ReadOptions): Promise<Dataset> {
  checkBytes(name, content.length);
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const { table, variables } = await READERS[formatOf(bytes, name)](bytes, name, options);
  const columns = options.columns?.map((column) => getColumn(table, column)) ?? table.columns;
  return { table: { ...table, columns: [...new Set(columns)] }, variables };
}

/** Reads CSV, TSV, Excel, JSON Lines, a JSON array, SPSS, Stata or Parquet. */
export async function readTable(path: string, options: ReadOptions = {}): Promise<Table> {
  return parseTable(await readBytes(path), path, options);
}

/** Like `readTable`, for a file that is already in memory, such as an upload. */
export async function parseTable(content: Uint8Array, name: string, options: ReadOptions = {}): Promise<Table> {
  return (await parseDataset(content, name, options)).table;
}

/** A table with its dictionary: each variable's wording, value labels and user-missing codes. */
export async function readDataset(
  path: string,
  options: ReadOptions = {},
): Promise<{ table: Table; variables: Variable[] }> {
  const { table, variables } = await parseDataset(await readBytes(path), path, options);
  return { table, variables: variables ?? variablesOf(table) };
}

/** Reads a text file of any encoding, such as a study file or a transcript. */
export async function readText(path: string): Promise<string> {
  return (await asUtf8(await readBytes(path), path)).toString();
}
