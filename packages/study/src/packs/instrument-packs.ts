import type { Env } from "@sondage/llm";
import type { SourceDocument } from "../file/document.ts";
import { type InstrumentFile, instrumentFileIn } from "../synthpanel/instrument-file.ts";
import { toInstrument } from "../synthpanel/to-instrument.ts";
import { bundledInstrumentPacks } from "./bundled/instruments.ts";
import { listPacks, readPack, type Shelf, writePack } from "./shelf.ts";

export const instrumentShelf: Shelf = {
  noun: "instrument pack",
  folder: "packs/instruments",
  bundled: bundledInstrumentPacks,
};

export interface InstrumentPackEntry {
  id: string;
  name: string;
  version: string | number;
  description: string;
  author: string;
  /** Each variable's default. */
  variables: InstrumentFile["defaults"];
  /** `null` for a bundled pack. */
  path: string | null;
  type: "instrument";
  source: "user" | "bundled";
  /** Why a stored pack cannot be read. */
  error?: string;
}

function entryOf(id: string, path: string | undefined, source?: SourceDocument): InstrumentPackEntry {
  const variables = source ? instrumentFileIn(source).defaults : {};
  const manifest = (source?.value ?? {}) as Record<string, unknown>;
  const text = (key: string) => source?.typedAt([key]) ?? String(manifest[key] ?? "");
  return {
    id,
    name: text("name") || id,
    version: typeof manifest.version === "number" ? manifest.version : text("version"),
    description: text("description"),
    author: text("author"),
    variables,
    path: path ?? null,
    type: "instrument",
    source: path ? "user" : "bundled",
  };
}

/** The bundled packs and the user's own. A study takes an `id` as its `instrument`. */
export function listInstrumentPacks(env?: Env): Promise<InstrumentPackEntry[]> {
  return listPacks(instrumentShelf, env, entryOf);
}

/** A pack as it is stored, in synthpanel's format. */
export async function getInstrumentPack(id: string, env?: Env): Promise<Record<string, unknown>> {
  const source = await readPack(instrumentShelf, id, env);
  instrumentFileIn(source);
  return source.value as Record<string, unknown>;
}

/** Checks an instrument in synthpanel's format, and stores it. */
export async function saveInstrumentPack(id: string, source: SourceDocument, env?: Env): Promise<InstrumentPackEntry> {
  await toInstrument(source, { allowUnresolved: true });
  const pack = { name: id, ...(source.value as object) };
  return entryOf(id, await writePack(instrumentShelf, id, pack, env), { ...source, value: pack });
}
