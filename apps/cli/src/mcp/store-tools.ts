import { type McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import {
  getInstrumentPack,
  getPersonaPack,
  listInstrumentPacks,
  listPanelResults,
  listPersonaPacks,
  saveInstrumentPack,
  savePersonaPack,
  sourceOf,
} from "@sondage/study";
import { z } from "zod";
import { pageKeys, pageOf } from "./compact.ts";
import { storedResult } from "./panel-results.ts";
import { mapping, personasKey } from "./panel-tools.ts";
import { addTool } from "./tool.ts";

const personaPack = async (id: string) => ({ ...(await getPersonaPack(id)), id });

export function addStoreTools(server: McpServer): void {
  addTool(server, "list_persona_packs", {
    description: "List the bundled and the saved packs of personas.",
    effect: "reads",
    input: {},
    run: () => listPersonaPacks(),
  });
  addTool(server, "get_persona_pack", {
    description: "Get a pack's personas.",
    effect: "reads",
    input: { pack_id: z.string() },
    run: ({ pack_id }) => personaPack(pack_id),
  });
  addTool(server, "save_persona_pack", {
    description: "Save personas as a pack. A saved pack of the same pack_id is replaced.",
    effect: "writes",
    input: { name: z.string(), personas: personasKey, pack_id: z.string().optional() },
    run: ({ name, personas, pack_id }) => savePersonaPack(sourceOf({ name, personas }, "The pack"), { id: pack_id }),
  });
  addTool(server, "list_instrument_packs", {
    description: "List the bundled and the saved instruments, each with its variables and their defaults.",
    effect: "reads",
    input: {},
    run: () => listInstrumentPacks(),
  });
  addTool(server, "get_instrument_pack", {
    description: "Get an instrument's rounds, questions and routes.",
    effect: "reads",
    input: { name: z.string() },
    run: async ({ name }) => ({ ...(await getInstrumentPack(name)), id: name }),
  });
  addTool(server, "save_instrument_pack", {
    description: "Check an instrument and save it. A saved pack of the same name is replaced.",
    effect: "writes",
    input: { name: z.string(), content: mapping.describe("In the form that get_instrument_pack returns.") },
    run: ({ name, content }) => saveInstrumentPack(name, sourceOf(content, "The content")),
  });
  addTool(server, "list_panel_results", {
    description: "List the saved panel results, the newest first, 100 at a time.",
    effect: "reads",
    input: pageKeys,
    run: async (page) => pageOf(await listPanelResults(), page),
  });
  addTool(server, "get_panel_result", {
    description: "Get a saved panel result. Offset and limit page through its panelists.",
    effect: "reads",
    input: { result_id: z.string(), ...pageKeys },
    run: ({ result_id, ...page }) => storedResult(result_id, page),
  });
}

/** Adds `SCHEME://`, which lists things, and `SCHEME://{id}`, which gets one. */
function addCollection(
  server: McpServer,
  scheme: string,
  variable: string,
  list: () => Promise<object>,
  get: (id: string) => Promise<object>,
): void {
  const mimeType = "application/json";
  const contents = (uri: URL, value: object) => ({
    contents: [{ uri: uri.href, mimeType, text: JSON.stringify(value) }],
  });
  server.registerResource(`${scheme}s`, `${scheme}://`, { mimeType }, async (uri) => contents(uri, await list()));
  const template = new ResourceTemplate(`${scheme}://{${variable}}`, { list: undefined });
  server.registerResource(scheme, template, { mimeType }, async (uri, values) =>
    contents(uri, await get(decodeURIComponent(String(values[variable])))),
  );
}

export function addResources(server: McpServer): void {
  addCollection(server, "persona-pack", "pack_id", listPersonaPacks, personaPack);
  addCollection(server, "panel-result", "result_id", listPanelResults, storedResult);
}
