import type { Store } from "./store.ts";

/** A longer list, such as a panel, is stored in pages. As one string it would cost several times its size in memory. */
const PAGE = 1000;

export function writeDocument(store: Store, name: string, value: unknown): void {
  const paths = new Map<unknown, string[]>();
  function withoutLongLists(this: unknown, key: string, part: unknown): unknown {
    if (typeof part !== "object" || part === null) return part;
    const above = paths.get(this);
    const path = above ? [...above, key] : [];
    paths.set(part, path);
    if (!Array.isArray(part) || part.length <= PAGE) return part;
    for (let start = 0; start < part.length; start += PAGE) {
      const json = JSON.stringify(part.slice(start, start + PAGE));
      store.run("INSERT INTO pages (document, path, json) VALUES (?, ?, ?)", [name, JSON.stringify(path), json]);
    }
    return [];
  }
  store.run("DELETE FROM pages WHERE document = ?", [name]);
  store.run("INSERT OR REPLACE INTO documents VALUES (?, ?)", [name, JSON.stringify(value ?? null, withoutLongLists)]);
}

export function readDocument<T>(store: Store, name: string): T | undefined {
  let document: T | undefined;
  for (const [path, json] of store.snapshot(pieces(store, name))) {
    if (path === undefined) document = JSON.parse(json);
    else listAt(document, JSON.parse(path)).push(...JSON.parse(json));
  }
  return document;
}

const listAt = (document: unknown, path: string[]): unknown[] =>
  path.reduce((part, key) => (part as Record<string, unknown>)[key], document) as unknown[];

/** A document with its long lists empty, and then their pages. */
function* pieces(store: Store, name: string): Generator<[path: string | undefined, json: string]> {
  const found = store.get<[string]>("SELECT json FROM documents WHERE name = ?", [name]);
  if (found) yield [undefined, found[0]];
  for (const [id] of store.all<[number]>("SELECT id FROM pages WHERE document = ? ORDER BY id", [name])) {
    yield store.get<[string, string]>("SELECT path, json FROM pages WHERE id = ?", [id])!;
  }
}
