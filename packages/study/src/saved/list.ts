import { existsSync, readdirSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { DEMO, InputError, isInputError } from "@sondage/core";
import type { Journal } from "@sondage/llm";
import { isRunFolder, readJournal } from "../run/folder.ts";
import { readDocument } from "../run/record.ts";
import type { Summary } from "../run/summary.ts";

/** How many levels of folders are searched. */
const DEPTH = 4;

export interface RunListing {
  /** Its path from the folder that was searched, with forward slashes. */
  id: string;
  folder: string;
  /** `started`: it is still going, or was cut off, and has no results yet. */
  status: Summary["status"] | "started";
  kind: string;
  title: string;
  seed: number;
  models: string[];
  simulated: boolean;
  started_at: string;
  ended_at: string | null;
  calls: number;
  cost_usd: number | null;
}

export interface RunList {
  /** The newest first. */
  runs: RunListing[];
  /** One for each journal that cannot be read. */
  warnings: string[];
}

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && entry.name !== "node_modules")
      .map((entry) => join(folder, entry.name));
  } catch {
    // Somebody else's folder holds none of this user's runs.
    return [];
  }
}

function runFolders(folder: string, depth: number): string[] {
  const below = depth === 0 ? [] : subfolders(folder).flatMap((each) => runFolders(each, depth - 1));
  return isRunFolder(folder) ? [folder, ...below] : below;
}

function describe(journal: Journal): Omit<RunListing, "id" | "folder"> | undefined {
  const [pins, ending] = [readDocument(journal, "pins"), readDocument(journal, "ending")];
  // A refused start leaves an empty journal.
  if (!pins) return undefined;
  const { kind, title, seed, models, started_at } = pins;
  const { calls, cost_usd } = journal.usage();
  const finished = ending?.unanswered === 0 ? "complete" : "incomplete";
  return {
    status: !ending ? "started" : ending.batches.length > 0 ? "waiting" : finished,
    ...{ kind, title, seed, models, simulated: ending?.simulated ?? models.includes(DEMO) },
    ...{ started_at, ended_at: ending?.ended_at ?? null, calls, cost_usd },
  };
}

/** The runs in and below a folder. It follows no link and reads no answer, so it is as quick for large runs. */
export async function listRuns(folder: string): Promise<RunList> {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new InputError(`${folder} is not a folder. Name the one that holds your runs.`);
  }
  const list: RunList = { runs: [], warnings: [] };
  for (const each of runFolders(folder, DEPTH)) {
    try {
      const run = await readJournal(each, describe);
      if (run) list.runs.push({ id: relative(folder, each).replaceAll(sep, "/") || ".", folder: each, ...run });
    } catch (error) {
      list.warnings.push(isInputError(error) ? error.message : `${each} cannot be read: ${(error as Error).message}.`);
    }
  }
  list.runs.sort((a, b) => b.started_at.localeCompare(a.started_at));
  return list;
}
