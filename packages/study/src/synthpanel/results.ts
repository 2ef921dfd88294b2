import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, isInputError } from "@sondage/core";
import type { Env } from "@sondage/llm";
import { readText, replaceFile } from "@sondage/tables";
import { dataFolder, fileOf, idsIn } from "../packs/data-folder.ts";

const BEFORE_EXTENSION = ".pre-extend";

/** A result's file, which is in synthpanel's shape and may be one that synthpanel wrote. */
export type StoredResult = Record<string, unknown>;

const resultsFolder = (env?: Env): string => join(dataFolder(env), "results");

const resultFile = (id: string, env?: Env): string => fileOf(resultsFolder(env), id, ".json");

/** The ordinary run folder, of which a result's file is a view. */
export const resultRunFolder = (id: string, env?: Env): string => fileOf(resultsFolder(env), id, ".run");

/** `result-YYYYMMDD-HHMMSS-` and six hex digits, in UTC. */
export function newResultId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `result-${time}-${randomBytes(3).toString("hex")}`;
}

/** A JSON object in a file, or in the last line of an NDJSON file. */
export async function readResultFile(path: string): Promise<StoredResult> {
  const text = (await readText(path)).trim();
  for (const json of [text, text.slice(text.lastIndexOf("\n") + 1)]) {
    try {
      const value: unknown = JSON.parse(json);
      if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as StoredResult;
    } catch {
      // Tried again as NDJSON, and otherwise refused below.
    }
  }
  throw new InputError(`${path} is not a panel result. It should hold the JSON object that "panel run" prints.`);
}

export const hasPanelResult = (id: string, env?: Env): boolean => existsSync(resultFile(id, env));

export async function getPanelResult(id: string, env?: Env): Promise<StoredResult & { id: string }> {
  if (!hasPanelResult(id, env)) throw new InputError(`There is no panel result "${id}" in ${resultsFolder(env)}.`);
  return { ...(await readResultFile(resultFile(id, env))), id };
}

/** The newest first. One that cannot be read is listed with its `error`. */
export async function listPanelResults(env?: Env): Promise<StoredResult[]> {
  const entries: StoredResult[] = [];
  for (const id of idsIn(resultsFolder(env), ".json").filter((each) => !each.endsWith(BEFORE_EXTENSION))) {
    try {
      const { created_at, model, persona_count, question_count } = await getPanelResult(id, env);
      entries.push({ id, created_at, model, persona_count, question_count });
    } catch (error) {
      if (!isInputError(error)) throw error;
      entries.push({ id, error: error.message });
    }
  }
  const timeOf = ({ created_at }: StoredResult): number => Date.parse(String(created_at)) || 0;
  return entries.sort((a, b) => timeOf(b) - timeOf(a));
}

export function saveResult(id: string, result: object, env?: Env): Promise<void> {
  return replaceFile(resultFile(id, env), `${JSON.stringify(result, null, 2)}\n`);
}

/** Keeps an unlisted copy of a result as it stood before its latest extension. */
export function saveBeforeExtension(id: string, result: object, env?: Env): Promise<void> {
  return saveResult(id + BEFORE_EXTENSION, result, env);
}
