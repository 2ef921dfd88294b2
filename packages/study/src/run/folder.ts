import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "@sondage/core";
import { type Journal, openJournal } from "@sondage/llm";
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

/** The run folder that a path means: the folder itself, its journal, the study file beside it, or a panel result's id. */
export function findRunFolder(path: string): string {
  const result = isPlainId(path) ? [resultRunFolder(path)] : [];
  const places = [basename(path) === JOURNAL ? dirname(path) : path, defaultRunFolder(path), ...result];
  const folder = places.find(isRunFolder);
  if (folder === undefined) throw new InputError(`There is no run at ${path}. Name a folder that holds ${JOURNAL}.`);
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
