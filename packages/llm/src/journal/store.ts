import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, isInputError } from "@sondage/core";
import Database from "libsql";
import { lockJournal } from "./lock.ts";

export const JOURNAL_FORMAT = 1;

/** "Sndg", in the SQLite header. */
const APPLICATION_ID = 0x536e6467;
const BUSY_TIMEOUT_MS = 5000;

const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${JOURNAL_FORMAT};
  CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE pages (id INTEGER PRIMARY KEY, document TEXT NOT NULL, path TEXT NOT NULL, json TEXT NOT NULL);
  CREATE INDEX pages_by_document ON pages (document);
  CREATE TABLE parts (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL, hash TEXT NOT NULL, setup INTEGER NOT NULL, messages TEXT NOT NULL,
    reply TEXT NOT NULL, time INTEGER NOT NULL, UNIQUE (key, hash)
  );
  CREATE TABLE reservations (id INTEGER PRIMARY KEY, usd REAL NOT NULL);
  CREATE TABLE batch_calls (
    id TEXT PRIMARY KEY, batch TEXT NOT NULL, key TEXT NOT NULL, hash TEXT NOT NULL, setup INTEGER NOT NULL,
    messages TEXT NOT NULL, cache_messages INTEGER NOT NULL, usd REAL NOT NULL
  );
  CREATE INDEX batch_calls_by_batch ON batch_calls (batch);`;

/** libsql aborts the process when it is given anything else. */
type Bound = (string | number | null)[];

/** The SQLite connection behind a journal. It never leaves a cursor open, so it never holds a lock by accident. */
export class Store {
  private readonly statements = new Map<string, Database.Statement<Bound[]>>();
  private readonly db: Database.Database;
  private unlock = (): void => {};
  private snapshots = 0;

  /** Without a path, the store is in memory. */
  constructor(
    readonly path: string | undefined,
    readonly readOnly: boolean,
  ) {
    if (path !== undefined && readOnly && !existsSync(path)) {
      throw new InputError(`There is no journal at ${path}. Check the path, or run the study first.`);
    }
    try {
      this.db = this.connect();
    } catch (error) {
      this.unlock();
      throw isInputError(error) ? error : this.explained(error, "open");
    }
  }

  private connect(): Database.Database {
    if (this.path === undefined) {
      const db = new Database(":memory:");
      db.exec(SCHEMA);
      return db;
    }
    if (!this.readOnly) {
      mkdirSync(dirname(this.path), { recursive: true });
      this.unlock = lockJournal(this.path);
    }
    const db = new Database(`${pathToFileURL(this.path)}?mode=${this.readOnly ? "ro" : "rwc"}`);
    db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    const [[application, format, tables]] = db
      .prepare("SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version")
      .raw()
      .all([]) as [[number, number, number]];
    const blank = tables === 0 && !this.readOnly;
    if (!blank && application !== APPLICATION_ID) throw notJournal(this.path);
    if (format > JOURNAL_FORMAT) {
      throw new InputError(`${this.path} has journal format ${format}, from a newer Sondage. Upgrade to open it.`);
    }
    if (!this.readOnly) db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000");
    if (blank) db.exec(`BEGIN; ${SCHEMA} COMMIT`);
    return db;
  }

  private explained(error: unknown, verb: string): InputError {
    const { code, message } = error as Error & { code?: string };
    if (code === "SQLITE_NOTADB") return notJournal(this.path);
    const remedy =
      code === "SQLITE_CORRUPT"
        ? "Restore it from a copy, or use another folder."
        : "Check the free disk space and the folder's permissions, then run the same command again.";
    return new InputError(`Cannot ${verb} ${this.path ?? "the journal"}: ${message}. ${remedy}`, { cause: error });
  }

  private statement(sql: string): Database.Statement<Bound[]> {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare<Bound[]>(sql);
      if (statement.reader) statement.raw();
      this.statements.set(sql, statement);
    }
    return statement;
  }

  exec(sql: string): void {
    this.db.exec(sql);
  }

  /** Returns the id of the row that was inserted, if one was. */
  run(sql: string, values: Bound = []): number {
    return Number(this.statement(sql).run(values).lastInsertRowid);
  }

  get<Row extends unknown[]>(sql: string, values: Bound = []): Row | undefined {
    return this.statement(sql).get(values) as Row | undefined;
  }

  all<Row extends unknown[]>(sql: string, values: Bound = []): Row[] {
    return this.statement(sql).all(values) as Row[];
  }

  /** Makes all of the writes or none. Within another transaction, it is part of that one. */
  transaction(write: () => void): void {
    if (this.readOnly) throw new Error(`${this.path} was opened read-only.`);
    if (this.db.inTransaction) {
      write();
      return;
    }
    try {
      this.db.exec("BEGIN IMMEDIATE");
      write();
      this.db.exec("COMMIT");
    } catch (error) {
      // SQLite has already rolled back after some errors, such as a full disk.
      if (this.db.inTransaction) this.db.exec("ROLLBACK");
      throw error instanceof Database.SqliteError ? this.explained(error, "write to") : error;
    }
  }

  /** A commit survives the death of the process. This makes it survive a power cut too. */
  sync(): void {
    this.db.exec("PRAGMA wal_checkpoint(FULL)");
  }

  /** Gives a reader one state of the file for the length of a paged read, whatever a run writes meanwhile. */
  *snapshot<T>(pages: Iterable<T>): Generator<T> {
    if (this.readOnly && this.snapshots++ === 0) this.db.exec("BEGIN");
    try {
      yield* pages;
    } finally {
      if (this.readOnly && --this.snapshots === 0 && this.db.open) this.db.exec("COMMIT");
    }
  }

  close(): void {
    if (!this.db.open) return;
    try {
      // Leaves one self-contained file, which can be copied, or read from read-only media.
      if (!this.readOnly) this.db.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
      if (!this.readOnly) this.db.exec("PRAGMA journal_mode = DELETE");
      else if (this.db.inTransaction) this.db.exec("COMMIT");
    } catch {
      // A reader has the file open, or the disk is full. The log stays beside it, and the next writer folds it in.
    }
    this.statements.clear();
    this.db.close();
    this.unlock();
  }
}

function notJournal(path: string | undefined): InputError {
  return new InputError(`${path} is not a Sondage journal. Move it away, or use another folder.`);
}
