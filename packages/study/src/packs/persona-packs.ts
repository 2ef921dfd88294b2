import { randomBytes } from "node:crypto";
import type { Env } from "@sondage/llm";
import type { SourceDocument } from "../file/document.ts";
import { type PersonaPack, personaPackIn, traitsOf } from "../synthpanel/persona-file.ts";
import { bundledPersonaPacks } from "./bundled/personas.ts";
import { listPacks, readPack, type Shelf, writePack } from "./shelf.ts";

export const personaShelf: Shelf = { noun: "persona pack", folder: "persona_packs", bundled: bundledPersonaPacks };

export interface PersonaPackEntry {
  id: string;
  name: string;
  description: string;
  persona_count: number;
  builtin: boolean;
  path?: string;
  /** Why a stored pack cannot be read. */
  error?: string;
}

function entryOf(id: string, path: string | undefined, pack?: PersonaPack): PersonaPackEntry {
  const { name = id, description, personas = [] } = pack ?? {};
  return { id, name, description: description ?? "", persona_count: personas.length, builtin: !path, path };
}

/** The bundled packs and the user's own. A study takes an `id` as its panel's `personas`. */
export function listPersonaPacks(env?: Env): Promise<PersonaPackEntry[]> {
  return listPacks(personaShelf, env, (id, path, source) => entryOf(id, path, source && personaPackIn(source)));
}

export async function getPersonaPack(id: string, env?: Env): Promise<PersonaPack> {
  return personaPackIn(await readPack(personaShelf, id, env));
}

export interface SavePackOptions {
  /** Default: `pack-` and eight hex digits. */
  id?: string;
  /** In place of the pack's own. */
  name?: string;
  env?: Env;
}

/** Checks and stores a list of personas, or a mapping with `personas`. Traits are stored in lower case. */
export async function savePersonaPack(
  source: SourceDocument,
  options: SavePackOptions = {},
): Promise<PersonaPackEntry> {
  const { id = `pack-${randomBytes(4).toString("hex")}`, env } = options;
  const { name = id, personas, ...manifest } = personaPackIn(source);
  const tidied = personas.map((persona) => {
    const personality_traits = traitsOf(persona).map((trait) => trait.toLowerCase());
    return "personality_traits" in persona ? { ...persona, personality_traits } : persona;
  });
  const pack = { name: options.name ?? name, ...manifest, personas: tidied };
  return entryOf(id, await writePack(personaShelf, id, pack, env), pack);
}
