import { InputError } from "@sondage/core";
import { csvLines } from "./csv/write.ts";
import { excelFile } from "./excel/write.ts";
import { replaceFile } from "./files.ts";
import { extensionOf } from "./formats.ts";
import { jsonArray, jsonLines } from "./json.ts";
import type { Writable, WriteOptions } from "./options.ts";
import { parquetFile } from "./parquet/write.ts";
import { inChunks } from "./records.ts";
import { spssFile } from "./spss/write.ts";

type Writer = (
  data: Writable,
  options: WriteOptions,
  path: string,
) => Iterable<string | Uint8Array> | Promise<Uint8Array>;

const WRITERS = new Map<string, Writer>([
  ["csv", (data, options) => inChunks(csvLines(data, options, ","))],
  ["tsv", (data, options) => inChunks(csvLines(data, options, "\t"))],
  ["jsonl", (data, options) => inChunks(jsonLines(data, options))],
  ["json", (data, options) => inChunks(jsonArray(data, options))],
  ["xlsx", excelFile],
  ["sav", spssFile],
  ["parquet", parquetFile],
]);

/**
 * Writes a table or rows in the format that the extension names, replacing any old file only once the new one is whole.
 * CSV, TSV and JSON are streamed, so a generator of rows needs no more memory than one of them.
 */
export async function writeTable(path: string, data: Writable, options: WriteOptions = {}): Promise<void> {
  const writer = WRITERS.get(extensionOf(path));
  if (!writer) {
    throw new InputError(
      `Cannot tell which format to write to ${path}. End its name in .${[...WRITERS.keys()].join(", .")}.`,
    );
  }
  await replaceFile(path, await writer(data, options, path));
}
