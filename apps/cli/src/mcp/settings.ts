import { mkdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { InputError } from "@sondage/core";
import { dataFolder } from "@sondage/study";

/** What the user decided on starting the server. No client can change it. */
export interface ServerSettings {
  /** No path from a client leads outside this folder. */
  workspace: string;
  /** For a request that names none. */
  model: string;
  /** The most dollars that one tool call may spend. */
  maxCost: number;
  /** The most model calls that one tool call may make, where a price is unknown. */
  maxCalls: number;
}

/** The folder given, or else the working one. Hosts often start a server in the root or the home, which hold too much. */
export function workspaceOf(given: string | undefined): string {
  const folder = resolve(given ?? ".");
  if (given === undefined && (folder === homedir() || folder === dirname(folder))) {
    const own = resolve(join(dataFolder(), "workspace"));
    mkdirSync(own, { recursive: true });
    return own;
  }
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new InputError(`The workspace ${folder} is not a folder. Create it, or name another.`);
}
