import { resolve } from "node:path";
import type { Key } from "@sondage/core";
import { type Tally, type UsageReport, usageReport } from "../usage.ts";
import { readCalls, type StoredCall } from "./calls.ts";
import { readDocument, writeDocument } from "./documents.ts";
import { Parts } from "./parts.ts";
import { countRows, type RowWriter, readRows, rowWriter, tableNames } from "./rows.ts";
import { Store } from "./store.ts";

export const USAGE_DOCUMENT = "llm:usage";

/** The record of a run, in one SQLite file: its calls, named JSON documents, and named tables of result rows. */
export class Journal {
  /** For the runner. */
  readonly parts: Parts;

  constructor(
    /** For the runner. */
    readonly store: Store,
  ) {
    this.parts = new Parts(store);
  }

  /** `undefined` for a journal in memory. */
  get path(): string | undefined {
    return this.store.path;
  }

  /** The document of this name, if there is one. */
  read<T>(name: string): T | undefined {
    return readDocument(this.store, name);
  }

  /** Stores a document in place of any other of its name. Names that start with `llm:` are the runner's. */
  write(name: string, value: unknown): void {
    this.transaction(() => writeDocument(this.store, name, value));
  }

  /** Starts on the rows that will replace a table's. */
  replaceRows<Row>(table: string): RowWriter<Row> {
    return rowWriter(this.store, table);
  }

  /** A table's rows in order, read a page at a time; none if there is no such table. */
  rows<Row>(table: string): Generator<Row> {
    return this.store.snapshot(readRows<Row>(this.store, table));
  }

  countRows(table: string): number {
    return countRows(this.store, table);
  }

  tables(): string[] {
    return tableNames(this.store);
  }

  /** Makes several writes as one, such as a table's `commit` and the document that describes it. */
  transaction(write: () => void): void {
    try {
      this.store.transaction(write);
    } catch (error) {
      this.parts.forget();
      throw error;
    }
  }

  /** The calls whose key starts with `prefix`, each with its request as sent and its reply, read a page at a time. */
  calls(prefix: Key = []): Generator<StoredCall> {
    return this.store.snapshot(readCalls(this.store, this.parts, prefix));
  }

  /** All that was paid for, over every run on this journal. */
  usage(): UsageReport {
    return usageReport(this.read<Tally[]>(USAGE_DOCUMENT) ?? []);
  }

  /** Writes one state of the journal to a new file, with no trace of what has been replaced in it. */
  copyTo(path: string): void {
    this.store.run("VACUUM INTO ?", [resolve(path)]);
  }

  close(): void {
    this.store.close();
  }
}

/**
 * Opens a journal, and creates it if need be; without a path, in memory. One process at a time may write. Any number
 * may open it `readOnly`, also while it is being written.
 */
export function openJournal(path?: string, options: { readOnly?: boolean } = {}): Journal {
  return new Journal(new Store(path, options.readOnly ?? false));
}
