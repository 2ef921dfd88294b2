import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import Database from "libsql";
import { expect, test } from "vitest";
import { question, run, scratch } from "../../test/support.ts";
import { openJournal } from "../index.ts";

function fill(journal, rows) {
  const writer = journal.replaceRows("responses");
  for (const [order, row] of rows) writer.add(order, row);
  return writer;
}

test("rows come back whole and in order, whatever order they came in", () => {
  const journal = openJournal();
  const entries = fc.array(fc.tuple(fc.oneof(fc.maxSafeNat(), fc.nat(3)), fc.string({ unit: "binary" })));
  fc.assert(
    fc.property(entries, (rows) => {
      fill(journal, rows).commit();
      expect([...journal.rows("responses")]).toEqual(rows.toSorted((a, b) => a[0] - b[0]).map(([, row]) => row));
    }),
  );
});

test("old rows stay until the new are committed, also for a reader in mid-read", () => {
  const path = scratch("odd #?% name.sqlite");
  const journal = openJournal(path);
  const many = (label) => Array.from({ length: 5000 }, (_, index) => [index % 2, label]);
  fill(journal, many("old")).commit();
  const reader = openJournal(path, { readOnly: true });
  const writer = fill(journal, many("new"));
  const reading = reader.rows("responses");
  const first = reading.next().value;
  writer.commit();
  expect([first, ...reading]).toEqual(Array(5000).fill("old"));
  fill(journal, many("never committed"));
  journal.close();
  expect([...reader.rows("responses")]).toEqual(Array(5000).fill("new"));
  expect([reader.tables(), reader.countRows("responses"), [...reader.rows("other")]]).toEqual([
    ["responses"],
    5000,
    [],
  ]);
  reader.close();
});

test("a document comes back whole, wherever its long lists stand, and replaces all of the last", () => {
  const journal = openJournal();
  const long = fc
    .tuple(fc.constantFrom(1000, 1001, 2500), fc.jsonValue({ maxDepth: 1 }))
    .map(([length, value]) => Array.from({ length }, (_, index) => [index, value]));
  fc.assert(
    fc.property(fc.anything({ values: [long, fc.string()], maxDepth: 2, maxKeys: 3 }), (value) => {
      const document = [value, { again: value }];
      journal.write("study", document);
      expect(JSON.stringify(journal.read("study"))).toBe(JSON.stringify(document));
    }),
    { numRuns: 40 },
  );
});

test("a long list is stored in the pages that docs/journal.md describes", () => {
  const journal = openJournal();
  journal.write("study", { plan: { personas: [...Array(1001).keys()] } });
  expect(journal.store.all("SELECT json FROM documents")).toEqual([['{"plan":{"personas":[]}}']]);
  expect(journal.store.all("SELECT document, path, json ->> 0 FROM pages ORDER BY id")).toEqual([
    ["study", '["plan","personas"]', 0],
    ["study", '["plan","personas"]', 1000],
  ]);
});

test("a closed journal is one file, and holds its documents", () => {
  const path = scratch();
  const journal = openJournal(path);
  journal.write("study", { seed: 110, yes: true });
  journal.close();
  expect(readdirSync(dirname(path))).toEqual(["run.sqlite"]);
  const reader = openJournal(path, { readOnly: true });
  expect([reader.read("study"), reader.read("other")]).toEqual([{ seed: 110, yes: true }, undefined]);
  expect(() => reader.write("study", {})).toThrow("read-only");
  const again = openJournal(path);
  again.write("study", { seed: 111 });
  expect(reader.read("study")).toEqual({ seed: 111 });
  again.close();
  reader.close();
});

test("a second writer is refused until the first has closed", () => {
  const path = scratch();
  const first = openJournal(path);
  expect(() => openJournal(path)).toThrow("Another run is writing");
  expect(() => openJournal(path)).toThrow("Another run is writing");
  first.close();
  openJournal(path).close();
});

test("a file that is something else is refused and left as it was", () => {
  const [text, other, newer] = [scratch(), scratch(), scratch()];
  writeFileSync(text, "persona,answer\n".repeat(100));
  new Database(other).exec("CREATE TABLE birds (name TEXT)");
  openJournal(newer).close();
  new Database(newer).exec("PRAGMA user_version = 2");
  for (const [path, message] of [
    [text, "not a Sondage journal"],
    [other, "not a Sondage journal"],
    [newer, "Upgrade"],
  ]) {
    const before = readFileSync(path);
    expect(() => openJournal(path)).toThrow(message);
    expect(readFileSync(path)).toEqual(before);
  }
  expect(() => openJournal(scratch(), { readOnly: true })).toThrow("There is no journal");
});

test("calls are listed by whole parts of their key", async () => {
  const journal = openJournal();
  const keys = [[1], [1, "a"], [1, "a", 2], [1, "ab"], [11, "a"], ...Array.from({ length: 1200 }, (_, i) => [2, i])];
  await run(
    { model: "demo", journal },
    keys.map((key) => ({ ...question(0), key })),
  );
  const under = (prefix) => [...journal.calls(prefix)].map(({ key }) => key);
  expect(under([1, "a"])).toEqual([
    [1, "a"],
    [1, "a", 2],
  ]);
  expect([under([1]).length, under([2]).length, under([]).length]).toEqual([4, 1200, 1205]);
  expect([...journal.calls([11])]).toMatchObject([{ request: question(0).request, reply: { provider: "demo" } }]);
});
