import { basename, extname } from "node:path";
import { counted } from "@sondage/core";
import {
  callOptionsOf,
  drawRounds,
  generatePersonaPack,
  getInstrumentPack,
  getPersonaPack,
  instrumentShelf,
  listInstrumentPacks,
  listPersonaPacks,
  type PackOrder,
  type PersonaPackEntry,
  packYaml,
  personaShelf,
  readFileOrPack,
  readProfile,
  saveInstrumentPack,
  savePersonaPack,
  writePackFile,
} from "@sondage/study";
import type { SynthpanelGlobals } from "./globals.ts";
import type { MessageOutput } from "./output.ts";

const savedText = ({ id, persona_count, path }: PersonaPackEntry): string =>
  `Saved ${counted(persona_count, "persona")} as the pack ${id}, in ${path}.`;

export async function listPersonas(output: MessageOutput): Promise<void> {
  const packs = await listPersonaPacks();
  const rows = packs.map(({ id, name, persona_count, builtin, error }) => {
    return [id, error ?? name, String(persona_count), builtin ? "bundled" : "user"];
  });
  output.message("Persona packs", { packs }, [{ type: "table", columns: ["Id", "Name", "Personas", "Source"], rows }]);
}

export async function showPersonas(output: MessageOutput, pack_id: string, file?: string): Promise<void> {
  const data = await getPersonaPack(pack_id);
  if (file === undefined) return output.message("Pack exported", { pack_id, data }, packYaml(data).trimEnd());
  await writePackFile(file, data);
  output.message("Pack exported", { path: file, pack_id }, `Wrote ${file}.`);
}

export async function importPersonas(output: MessageOutput, file: string, as: { id?: string; name?: string }) {
  const saved = await savePersonaPack(await readFileOrPack(personaShelf, file), as);
  output.message("Pack imported", saved, savedText(saved));
}

export async function generatePersonas(output: MessageOutput, flags: PackOrder & SynthpanelGlobals): Promise<void> {
  const saved = await generatePersonaPack(flags, callOptionsOf(await readProfile(flags), flags.model));
  output.message("Pack generated", saved, `${savedText(saved)} Cost: ${saved.cost}.`);
}

export async function listInstruments(output: MessageOutput): Promise<void> {
  const packs = await listInstrumentPacks();
  const rows = packs.map(({ id, description, variables, source, error }) => {
    return [id, error ?? description, Object.keys(variables).join(", "), source];
  });
  const columns = ["Name", "Description", "Variables", "Source"];
  output.message("Instrument packs", { packs }, [{ type: "table", columns, rows }]);
}

export async function showInstrument(output: MessageOutput, name: string): Promise<void> {
  const data = await getInstrumentPack(name);
  output.message("Instrument pack", { name, data: { ...data, id: name } }, packYaml(data).trimEnd());
}

export async function installInstrument(output: MessageOutput, given: string, name?: string): Promise<void> {
  const source = await readFileOrPack(instrumentShelf, given);
  const own = (source.value as { name?: unknown } | null)?.name;
  const saved = await saveInstrumentPack(name ?? String(own ?? basename(given, extname(given))), source);
  output.message("Instrument pack installed", saved, `Installed ${saved.id}, in ${saved.path}.`);
}

export async function graphInstrument(output: MessageOutput, given: string, format: "text" | "mermaid"): Promise<void> {
  const drawn = await drawRounds(await readFileOrPack(instrumentShelf, given), format);
  output.message("Instrument graph", drawn, drawn.graph);
}
