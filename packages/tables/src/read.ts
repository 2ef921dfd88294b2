import { extname } from "node:path";
import { getColumn, type Table } from "@sondage/core";
import { readCsv } from "./csv/read.ts";
import { readBytes } from "./files.ts";
import { readJson } from "./json.ts";
import { checkBytes } from "./limits.ts";
import type { ReadOptions } from "./options.ts";

/** Reads a data file of any supported format. */
export async function readTable(path: string, options: ReadOptions = {}): Promise<Table> {
  return parseTable(await readBytes(path), path, options);
}

/** Like `readTable`, for a file that is already in memory, such as an upload. */
export async function parseTable(content: Uint8Array, name: string, options: ReadOptions = {}): Promise<Table> {
  checkBytes(name, content.length);
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const read = /^\.(nd)?jsonl?$/i.test(extname(name)) ? readJson : readCsv;
  const table = await read(bytes, name, options);
  if (options.columns === undefined) return table;
  return { ...table, columns: [...new Set(options.columns.map((column) => getColumn(table, column)))] };
}
