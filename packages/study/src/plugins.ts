import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "@sondage/core";
import type { itemSchemaOf, optionKeys, registerItemType } from "@sondage/instruments";
import { configPath, type Env, readConfig, registerProvider } from "@sondage/llm";
import type { registerTextCheck } from "@sondage/materials";
import { z } from "zod";
import type { StudyEvent } from "./run/run.ts";
import type { Summary } from "./run/summary.ts";

/** `end` comes once the run folder is written. */
type PluginEvent = StudyEvent | { type: "end"; summary: Summary };

/** `folder` tells runs apart, where one process has several going. */
export type Listener = (event: PluginEvent, run: { folder: string }) => unknown;

/** What a plugin is handed. With `z` and the schema helpers, it needs to install nothing. */
export interface PluginHost {
  addProvider: typeof registerProvider;
  addItemType: typeof registerItemType;
  addTextCheck: typeof registerTextCheck;
  onEvent(listener: Listener): void;
  z: typeof z;
  itemSchemaOf: typeof itemSchemaOf;
  optionKeys: typeof optionKeys;
}

/** A plugin module's default export. */
export type Plugin = (sondage: PluginHost) => void | Promise<void>;

/** Each loaded module's name, by its real path. */
const loaded = new Map<string, string>();
const listeners = new Map<Listener, string>();

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function moduleFile(name: string, folder: string): string {
  const file = resolve(folder, name);
  try {
    return createRequire(join(folder, "_")).resolve(existsSync(file) ? file : name);
  } catch {
    throw new InputError(`The plugin "${name}" is neither a file nor an installed package in ${folder}.`);
  }
}

async function hostFor(plugin: string): Promise<PluginHost> {
  const [instruments, materials] = await Promise.all([import("@sondage/instruments"), import("@sondage/materials")]);
  return {
    addProvider: registerProvider,
    addItemType: instruments.registerItemType,
    addTextCheck: materials.registerTextCheck,
    onEvent: (listener) => void listeners.set(listener, plugin),
    z,
    itemSchemaOf: instruments.itemSchemaOf,
    optionKeys: instruments.optionKeys,
  };
}

async function load(given: string, folder: string): Promise<void> {
  const file = moduleFile(given, folder);
  if (loaded.has(file)) return;
  // Runs record the name, so it must not give away the user's folders.
  const name = given.startsWith("@") ? given : basename(given);
  try {
    const { default: plugin } = await import(pathToFileURL(file).href);
    if (typeof plugin !== "function") throw new Error("Its default export must be a function.");
    await (plugin as Plugin)(await hostFor(name));
  } catch (error) {
    throw new InputError(`The plugin ${file} could not be loaded. ${messageOf(error)}`, { cause: error });
  }
  loaded.set(file, name);
}

/**
 * Loads the plugins in the user's own config, and then these files or packages, each once. They apply to all later
 * work in this process. A plugin runs with the user's rights, so no name may come from a study file or a client.
 */
export async function loadPlugins(names: readonly string[] = [], env: Env = process.env): Promise<void> {
  for (const name of (await readConfig(env)).plugins ?? []) await load(name, resolve(dirname(configPath(env)!)));
  for (const name of names) await load(name, process.cwd());
}

export const pluginNames = (): string[] => [...loaded.values()];

/** What to say of plugins that a saved run had and this process lacks; `null` if there are none. */
export function missingPlugins(recorded: readonly string[] = []): string | null {
  const missing = recorded.filter((name) => !pluginNames().includes(name));
  if (missing.length === 0) return null;
  return `This run had plugins that are not loaded now: ${missing.join(", ")}. Give --plugin if they add an item type or a check.`;
}

/** A listener that fails is dropped, and the run, which may be paid for, goes on. */
export function tellPlugins(event: PluginEvent, folder: string): void {
  for (const [listener, plugin] of listeners) {
    new Promise((resolve) => resolve(listener(structuredClone(event), { folder }))).catch((error) => {
      if (listeners.delete(listener)) process.emitWarning(`The plugin ${plugin} hears no more: ${messageOf(error)}`);
    });
  }
}
