import { existsSync } from "node:fs";
import { textSchema } from "@sondage/core";
import type { Instrument } from "@sondage/instruments";
import type { PreparedPersona } from "@sondage/panels";
import { z } from "zod";
import type { Files } from "../file/files.ts";
import { toInstrument } from "../synthpanel/to-instrument.ts";
import { variablesSchema } from "../synthpanel/variables.ts";
import { instrumentShelf } from "./instrument-packs.ts";
import { getPersonaPack } from "./persona-packs.ts";
import { readPack } from "./shelf.ts";

/** In a study, a name is a pack's if it has no extension or folder, and no file has it. */
export function isPackName(name: string, files: Files): boolean {
  return !/[/\\]|\.\p{L}[\p{L}\d]*$/u.test(name) && !existsSync(files.path(name));
}

export const packUseSchema = z.strictObject({
  pack: textSchema.describe("An instrument pack's name."),
  variables: variablesSchema.optional().describe("Values in place of the pack's defaults."),
});

export type PackUse = z.infer<typeof packUseSchema>;

/** An instrument pack as an ordinary instrument. `warn` hears which variables have their defaults. */
export async function packInstrument({ pack, variables }: PackUse, warn: (line: string) => void): Promise<Instrument> {
  const source = await readPack(instrumentShelf, pack);
  const { instrument, notes } = await toInstrument(source, { vars: variables, synthesis: true });
  for (const note of notes) warn(note);
  return instrument;
}

/** A persona pack as prepared personas. */
export async function packPersonas(name: string): Promise<PreparedPersona[]> {
  return (await getPersonaPack(name)).personas;
}
