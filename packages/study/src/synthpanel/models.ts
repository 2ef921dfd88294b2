import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, isInputError, modelName, textSchema } from "@sondage/core";
import { splitSizes } from "@sondage/instruments";
import { type Env, loadCatalog, resolveModel } from "@sondage/llm";
import { z } from "zod";
import { checkSource, parseSource, type SourceDocument } from "../file/document.ts";
import { filesIn } from "../file/files.ts";
import { settingsFolder } from "../packs/data-folder.ts";

const DEFAULT_BY_KEY = {
  ANTHROPIC_API_KEY: "sonnet",
  OPENAI_API_KEY: "gpt",
  GEMINI_API_KEY: "gemini",
  GOOGLE_API_KEY: "gemini",
  XAI_API_KEY: "grok",
};

/** The model of the first provider that has a key. */
export function defaultModel(env: Env): string {
  return Object.entries(DEFAULT_BY_KEY).find(([key]) => env[key]?.trim())?.[1] ?? "sonnet";
}

const aliasesSchema = z.record(z.string(), textSchema);
const aliasFileSchema = z.union([
  z.object({ aliases: aliasesSchema }).transform((file) => file.aliases),
  aliasesSchema,
]);

async function aliasesIn(read: () => Promise<SourceDocument>, warnings: string[]): Promise<Record<string, string>> {
  try {
    const source = await read();
    return source.value === null ? {} : checkSource(aliasFileSchema, source);
  } catch (error) {
    if (!isInputError(error)) throw error;
    warnings.push(`These aliases were skipped. ${error.message}`);
    return {};
  }
}

/** Gives each name's `provider:id`, also through synthpanel's aliases. A run stores that, and so needs them no more. */
export async function modelResolver(env: Env, warnings: string[]): Promise<(name: string) => string> {
  const file = join(settingsFolder(env), "aliases.yaml");
  const variable = "SYNTHPANEL_MODEL_ALIASES";
  const aliases = [
    existsSync(file) ? await aliasesIn(() => filesIn(".").document(file), warnings) : {},
    await aliasesIn(async () => parseSource(env[variable] ?? "", variable), warnings),
  ];
  const catalog = await loadCatalog({ env, aliases });
  return (name) => modelName(resolveModel(name, catalog));
}

export interface ModelList {
  names: string[];
  /** They sum to 1. */
  weights: number[];
  weighted: boolean;
}

/** Reads `a:3`, `b:1`, or else `a`, `b`. A weight is a number after the last colon, so `ollama:phi3` has none. */
export function modelList(entries: string[]): ModelList {
  const parts = entries
    .map((entry) => entry.trim())
    .filter(Boolean)
    .map((entry) => /^(.+?) *: *([-+]?\d*\.?\d+)$/.exec(entry)?.slice(1) ?? [entry]);
  const given = parts.flatMap(([, weight]) => (weight === undefined ? [] : Number(weight)));
  if (parts.length === 0) throw new InputError("The list of models is empty. Write it as a,b or a:3,b:1.");
  if (given.length > 0 && given.length < parts.length) {
    throw new InputError(`Only some of the models "${entries}" have a weight. Give one to all of them, or to none.`);
  }
  if (given.some((weight) => weight <= 0)) throw new InputError(`The weights in "${entries}" must be above 0.`);
  const total = given.reduce((sum, weight) => sum + weight, 0);
  return {
    names: parts.map(([name]) => name!),
    weights: parts.map((_, index) => (given.length > 0 ? given[index]! / total : 1 / parts.length)),
    weighted: given.length > 0,
  };
}

const roundHalfToEven = (value: number): number => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

/** Each persona's model, in consecutive blocks. The last model takes the rest, and none is left without a persona. */
export function modelBlocks({ names, weights }: ModelList, personas: number): string[] {
  if (personas < names.length) {
    throw new InputError(`${personas} personas cannot be split over ${names.length} models. Add personas, or blend.`);
  }
  const leading = weights.slice(0, -1).map((weight) => roundHalfToEven(weight * personas));
  const rounded = [...leading, leading.reduce((left, size) => left - size, personas)];
  const sizes = rounded.every((size) => size > 0)
    ? rounded
    : splitSizes(Object.fromEntries(weights.entries()), personas);
  return names.flatMap((name, index) => Array<string>(sizes[index]!).fill(name));
}
