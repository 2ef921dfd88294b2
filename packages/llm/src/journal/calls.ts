import type { Key, Reply } from "@sondage/core";
import type { Parts, Sent } from "./parts.ts";
import type { Store } from "./store.ts";

/** `request` is as it was sent: with the study's settings, and without any that the model does not take. */
export interface StoredCall extends Sent {
  key: Key;
  /** Of the model and the request as it was asked for. After an edit, one key can hold a call for each version. */
  hash: string;
  reply: Reply;
  /** When the reply was stored, in ISO 8601. */
  time: string;
}

const PAGE = 500;

/** The calls whose key starts with `prefix`, in the order of their keys as JSON text. */
export function* readCalls(store: Store, parts: Parts, prefix: Key): Generator<StoredCall> {
  const open = JSON.stringify(prefix).slice(0, -1);
  // In JSON, a longer key goes on with a comma, and the key itself ends with a bracket.
  const ranges =
    prefix.length === 0
      ? [["[", "\\"]]
      : [
          [`${open}]`, `${open}^`],
          [`${open},`, `${open}-`],
        ];
  const sql = `
    SELECT key, hash, setup, messages, reply, time FROM calls
    WHERE (key, hash) > (?, ?) AND key < ? ORDER BY key, hash LIMIT ${PAGE}`;
  for (const [from, to] of ranges as [string, string][]) {
    let after = [from, ""];
    for (;;) {
      const page = store.all<[string, string, number, string, string, number]>(sql, [...after, to]);
      for (const [key, hash, setup, messages, reply, time] of page) {
        const sent = parts.unpack(setup, messages);
        yield { key: JSON.parse(key), hash, ...sent, reply: JSON.parse(reply), time: new Date(time).toISOString() };
        after = [key, hash];
      }
      if (page.length < PAGE) break;
    }
  }
}
