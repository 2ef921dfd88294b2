import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, isInputError, suggest } from "@sondage/core";
import type { Env } from "@sondage/llm";
import { replaceFile } from "@sondage/tables";
import { stringify } from "yaml";
import { type SourceDocument, sourceOf } from "../file/document.ts";
import { filesIn } from "../file/files.ts";
import { dataFolder, fileOf, idsIn } from "./data-folder.ts";

/** The packs of one kind: those that are bundled, and the user's own, which shadow them. */
export interface Shelf {
  /** For messages, such as "persona pack". */
  noun: string;
  /** Within the data folder. */
  folder: string;
  bundled: Record<string, object>;
}

const EXTENSION = ".yaml";

const folderOf = (shelf: Shelf, env?: Env): string => join(dataFolder(env), shelf.folder);

function packIds(shelf: Shelf, env?: Env): string[] {
  return [...new Set([...Object.keys(shelf.bundled), ...idsIn(folderOf(shelf, env), EXTENSION)])].sort();
}

/** The file of a stored pack; `undefined` if the user has none of this id. */
function storedPath(shelf: Shelf, id: string, env?: Env): string | undefined {
  const path = fileOf(folderOf(shelf, env), id, EXTENSION);
  return existsSync(path) ? path : undefined;
}

export async function readPack(shelf: Shelf, id: string, env?: Env): Promise<SourceDocument> {
  const path = storedPath(shelf, id, env);
  if (path) return filesIn(".").document(path);
  if (Object.hasOwn(shelf.bundled, id)) return sourceOf(shelf.bundled[id], id);
  throw new InputError(`There is no ${shelf.noun} "${id}". ${suggest(id, packIds(shelf, env))}`);
}

/** The pack of that name if there is one, and otherwise the file. */
export function readFileOrPack(shelf: Shelf, name: string, env?: Env): Promise<SourceDocument> {
  const isFile = !packIds(shelf, env).includes(name) && (existsSync(name) || /[./\\]/.test(name));
  return isFile ? filesIn(".").document(name) : readPack(shelf, name, env);
}

/** Describes every pack. One that cannot be read is listed with its `error`, and hides no other. */
export function listPacks<Entry>(
  shelf: Shelf,
  env: Env | undefined,
  describe: (id: string, path: string | undefined, source?: SourceDocument) => Entry,
): Promise<(Entry & { error?: string })[]> {
  const entries = packIds(shelf, env).map(async (id) => {
    const path = storedPath(shelf, id, env);
    try {
      return { ...describe(id, path, await readPack(shelf, id, env)), error: undefined };
    } catch (error) {
      if (!isInputError(error)) throw error;
      return { ...describe(id, path), error: error.message };
    }
  });
  return Promise.all(entries);
}

/** YAML that a YAML 1.1 reader takes in the same way, so `no` stays a word. */
export const packYaml = (pack: unknown): string =>
  stringify(pack, { compat: "yaml-1.1", aliasDuplicateObjects: false });

export const writePackFile = (path: string, pack: unknown): Promise<void> => replaceFile(path, packYaml(pack));

/** Stores a pack in place of any of the user's with its id, and returns its path. */
export async function writePack(shelf: Shelf, id: string, pack: unknown, env?: Env): Promise<string> {
  const path = fileOf(folderOf(shelf, env), id, EXTENSION);
  await writePackFile(path, pack);
  return path;
}
