import { cellAt, columnBuilder, getColumn, type Table } from "@sondage/core";
import type { Writable, WriteOptions } from "./options.ts";

/** Rows as arrays of cells, in the order of `names`. */
export interface Records {
  names: readonly string[];
  rows: Iterable<unknown[]>;
}

const isTable = (data: Writable): data is Table => !(Symbol.iterator in data);

function tableRecords(table: Table, names?: readonly string[]): Records {
  const columns = names?.map((name) => getColumn(table, name)) ?? table.columns;
  function* rows() {
    for (let row = 0; row < table.length; row++) yield columns.map((column) => cellAt(column, row));
  }
  return { names: columns.map((column) => column.name), rows: rows() };
}

export function recordsOf(data: Writable, columns?: readonly string[]): Records {
  if (isTable(data)) return tableRecords(data, columns);
  const iterator = data[Symbol.iterator]() as Iterator<Record<string, unknown>>;
  const first = iterator.next();
  const names = columns ?? keysOf(Array.isArray(data) ? data : [first.value ?? {}]);
  // Every object seems to have a `constructor`, and a row that lacks a column of that name must not supply it.
  const inherited = names.map((name) => name in Object.prototype);
  function* rows() {
    for (let next = first; !next.done; next = iterator.next()) {
      const row = next.value;
      yield names.map((name, index) => (inherited[index] && !Object.hasOwn(row, name) ? null : row[name]));
    }
  }
  return { names, rows: rows() };
}

function keysOf(rows: readonly object[]): string[] {
  const keys = new Set<string>();
  for (const row of rows) for (const key of Object.keys(row)) keys.add(key);
  return [...keys];
}

/** An entry of a record that is keyed by column name. */
export function entryFor<T>(record: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

function gathered({ names, rows }: Records): Table {
  const builders = names.map(columnBuilder);
  let length = 0;
  for (const row of rows) {
    for (const [index, builder] of builders.entries()) builder.set(length, row[index]);
    length++;
  }
  return { length, columns: builders.map((builder) => builder.finish(length)) };
}

/** The columns to write, with their labels, for the formats that must see a whole column before they start. */
export function tableOf(data: Writable, { columns: names, labels }: WriteOptions): Table {
  const table = isTable(data) ? data : gathered(recordsOf(data, names));
  const columns = names?.map((name) => getColumn(table, name)) ?? table.columns;
  return { ...table, columns: columns.map((each) => ({ ...each, label: entryFor(labels, each.name) ?? each.label })) };
}

/** Joins lines into pieces large enough to write efficiently. */
export function* inChunks(lines: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const line of lines) {
    chunk += line;
    if (chunk.length < 2 ** 17) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}
