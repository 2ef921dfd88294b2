import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "@sondage/core";
import { type Journal, openJournal } from "@sondage/llm";
import type { Files } from "../file/files.ts";
import { defaultRunFolder } from "../file/study.ts";
import { isPlainId } from "../packs/data-folder.ts";
import { resultRunFolder } from "../synthpanel/results.ts";

const JOURNAL = "run.sqlite";

export const journalPath = (folder: string): string => join(folder, JOURNAL);

export const isRunFolder = (folder: string): boolean => existsSync(journalPath(folder));

/** Refuses to write a run among somebody's other files. */
export function checkRunFolder(folder: string): void {
  if (!existsSync(folder) || isRunFolder(folder)) return;
  if (!statSync(folder).isDirectory()) throw new InputError(`${folder} is a file. Name a folder with --out.`);
  const other = readdirSync(folder).find((name) => !name.startsWith(".") && !name.startsWith(JOURNAL));
  if (other === undefined) return;
  throw new InputError(
    `${folder} is not a run folder, and holds other files (${other}). Name a new folder with --out.`,
  );
}

const isResult = (id: string): boolean => isPlainId(id) && isRunFolder(resultRunFolder(id));

/** The run folder that a path means: the folder itself, its journal, the study file beside it, or a panel result's id. */
export function findRunFolder(path: string): string {
  const result = isResult(path) ? [resultRunFolder(path)] : [];
  const places = [basename(path) === JOURNAL ? dirname(path) : path, defaultRunFolder(path), ...result];
  const folder = places.find(isRunFolder);
  if (folder === undefined) throw new InputError(`There is no run at ${path}. Name a folder that holds ${JOURNAL}.`);
  return folder;
}

/** Where a table or a run will do: the run's folder, or `undefined` if the name is a table's. */
export function runNamed(name: string, files: Files): string | undefined {
  const path = files.path(name);
  const isRun = existsSync(path) ? statSync(path).isDirectory() || /\.ya?ml$/i.test(path) : isResult(path);
  if (!isRun) return undefined;
  const folder = findRunFolder(path);
  // A journal can be a link that leads out of a workspace.
  files.path(resolve(journalPath(folder)));
  return folder;
}

/** Reads from a folder's journal without taking its lock. */
export async function readJournal<T>(folder: string, read: (journal: Journal) => T | Promise<T>): Promise<T> {
  const journal = openJournal(journalPath(folder), { readOnly: true });
  try {
    return await read(journal);
  } finally {
    journal.close();
  }
}
