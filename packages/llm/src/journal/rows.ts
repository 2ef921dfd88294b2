import type { Store } from "./store.ts";

/** Takes the new rows of a table. The old rows stay until `commit`, and stay if it never comes. */
export interface RowWriter<Row> {
  /** Rows may arrive in any sequence. They are read back by `order`, and in order of arrival where it ties. */
  add(order: number, row: Row): void;
  commit(): void;
  discard(): void;
}

const PAGE = 2000;
const LIVE = "rows:";
const DRAFT = "draft:";

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

function namesUnder(store: Store, prefix: string): string[] {
  const sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB ? ORDER BY name";
  return store.all<[string]>(sql, [`${prefix}*`]).map(([name]) => name.slice(prefix.length));
}

export function tableNames(store: Store): string[] {
  return namesUnder(store, LIVE);
}

export function rowWriter<Row>(store: Store, name: string): RowWriter<Row> {
  const [draft, live, index] = [DRAFT, LIVE, "order:"].map((prefix) => quoted(prefix + name));
  const insert = `INSERT INTO ${draft} VALUES (?, ?)`;
  const drop = `DROP TABLE IF EXISTS ${draft};`;
  let held: [number, string][] = [];
  const flush = (): void => {
    store.transaction(() => {
      for (const values of held) store.run(insert, values);
    });
    held = [];
  };
  store.transaction(() => store.exec(`${drop} CREATE TABLE ${draft} (position INTEGER NOT NULL, json TEXT NOT NULL)`));
  return {
    add(order, row) {
      if (held.push([order, JSON.stringify(row)]) >= PAGE) flush();
    },
    commit() {
      flush();
      store.transaction(() =>
        store.exec(`
          DROP TABLE IF EXISTS ${live};
          ALTER TABLE ${draft} RENAME TO ${live};
          CREATE INDEX ${index} ON ${live} (position)`),
      );
    },
    discard() {
      held = [];
      store.transaction(() => store.exec(drop));
    },
  };
}

export function* readRows<Row>(store: Store, name: string): Generator<Row> {
  if (!tableNames(store).includes(name)) return;
  const sql = `
    SELECT position, rowid, json FROM ${quoted(LIVE + name)}
    WHERE (position, rowid) > (?, ?) ORDER BY position, rowid LIMIT ${PAGE}`;
  let after = [Number.MIN_SAFE_INTEGER, 0];
  for (;;) {
    const page = store.all<[number, number, string]>(sql, after);
    for (const row of page) yield JSON.parse(row[2]);
    if (page.length < PAGE) return;
    after = page.at(-1)!.slice(0, 2) as number[];
  }
}

export function countRows(store: Store, name: string): number {
  if (!tableNames(store).includes(name)) return 0;
  return store.get<[number]>(`SELECT count(*) FROM ${quoted(LIVE + name)}`)![0];
}
