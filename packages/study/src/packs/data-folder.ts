import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError } from "@sondage/core";
import type { Env } from "@sondage/llm";

const MAX_ID_LENGTH = 120;

/** Where synthpanel keeps aliases and profiles. */
export const settingsFolder = (env: Env): string => join(env.HOME || homedir(), ".synthpanel");

/** Where packs and results are stored. It is synthpanel's, so that what a user has there carries over. */
export function dataFolder(env: Env = process.env): string {
  return env.SYNTH_PANEL_DATA_DIR?.replace(/^~(?=\/|$)/, () => env.HOME || homedir()) || settingsFolder(env);
}

export const isPlainId = (id: string): boolean =>
  id.trim() !== "" && id.length <= MAX_ID_LENGTH && !/[/\\:\p{Cc}]|\.\.|^\./u.test(id);

/** The file of an id in a folder. An id cannot lead anywhere else. */
export function fileOf(folder: string, id: string, extension: string): string {
  if (isPlainId(id)) return join(folder, id + extension);
  throw new InputError(
    `${JSON.stringify(id.slice(0, MAX_ID_LENGTH))} cannot be an id. Use a short name with no slash, colon, leading dot or "..".`,
  );
}

/** The ids that have a file in a folder, in order. */
export function idsIn(folder: string, extension: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const ids = names.filter((name) => name.endsWith(extension)).map((name) => name.slice(0, -extension.length));
  return ids.filter(isPlainId).sort();
}
