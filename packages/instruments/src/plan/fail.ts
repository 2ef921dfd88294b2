import { InputError } from "@sondage/core";
import type { Path } from "./types.ts";

export function fail(path: Path, message: string): never {
  throw new InputError(message, { path });
}

/** Things by id. A repeated id is refused. */
export function byId<T extends { id: string; path: Path }>(things: Iterable<T>, what: string): Map<string, T> {
  const found = new Map<string, T>();
  for (const thing of things) {
    if (found.has(thing.id)) fail([...thing.path, "id"], `Two ${what} have the id "${thing.id}". Rename one.`);
    found.set(thing.id, thing);
  }
  return found;
}
