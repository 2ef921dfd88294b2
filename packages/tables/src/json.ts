import { InputError, tableFromRows } from "@sondage/core";
import type { Dataset } from "./labelled.ts";
import { checkBytes, checkShape, limits } from "./limits.ts";
import type { ReadOptions, Writable, WriteOptions } from "./options.ts";
import { recordsOf } from "./records.ts";
import { asUtf8 } from "./text.ts";

function parse(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place}: this is not valid JSON (${(error as Error).message}).`, { cause: error });
  }
}

/** Each value with its line: the entries of one array, which have none, or else one value to a line. */
function* valuesOf(bytes: Buffer, source: string): Generator<[value: unknown, line?: number]> {
  if (bytes.toString("utf8", 0, 1024).trimStart().startsWith("[")) {
    checkBytes(source, bytes.length, limits.parsed_bytes);
    for (const value of parse(bytes.toString(), source) as unknown[]) yield [value];
    return;
  }
  const lineEnd = bytes.includes("\n") ? 10 : 13;
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const found = bytes.indexOf(lineEnd, start);
    const end = found < 0 ? bytes.length : found;
    checkBytes(source, end - start, limits.parsed_bytes);
    const text = bytes.toString("utf8", start, end).trim();
    if (text === "{")
      throw new InputError(`${source} holds one object, not a table. Give an array of rows: [{…}, {…}].`);
    if (text !== "") yield [parse(text, `${source}, line ${line}`), line];
    start = end + 1;
  }
}

/** JSON Lines, or one JSON array of rows. */
export async function readJson(file: Buffer, source: string, options: ReadOptions): Promise<Dataset> {
  const bytes = await asUtf8(file, source, options.encoding);
  const lines: number[] = [];
  const keys = new Set<string>();
  function* rows() {
    let count = 0;
    for (const [value, line] of valuesOf(bytes, source)) {
      count++;
      if (typeof value !== "object" || value === null || Array.isArray(value)) {
        const place = line ? `line ${line}` : `row ${count}`;
        throw new InputError(`${source}, ${place}: a row must be an object, such as {"age": 34, "party": "left"}.`);
      }
      for (const key of Object.keys(value)) keys.add(key);
      checkShape(source, count, keys.size);
      if (line) lines.push(line);
      yield value;
    }
  }
  const table = tableFromRows(rows());
  if (table.columns.length === 0) throw new InputError(`${source} is empty. It needs one object for each row.`);
  return { table: { ...table, source, lines: lines.length > 0 ? Int32Array.from(lines) : undefined } };
}

function* jsonRows(data: Writable, options: WriteOptions): Generator<string> {
  const { names, rows } = recordsOf(data, options.columns);
  const keys = names.map((name) => `${JSON.stringify(name)}:`);
  for (const row of rows) yield `{${row.map((cell, index) => keys[index] + JSON.stringify(cell ?? null)).join(",")}}`;
}

export function* jsonLines(data: Writable, options: WriteOptions): Generator<string> {
  for (const row of jsonRows(data, options)) yield `${row}\n`;
}

export function* jsonArray(data: Writable, options: WriteOptions): Generator<string> {
  let separator = "\n";
  yield "[";
  for (const row of jsonRows(data, options)) {
    yield separator + row;
    separator = ",\n";
  }
  yield "\n]\n";
}
