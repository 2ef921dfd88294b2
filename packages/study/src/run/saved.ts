import { InputError, isInputError } from "@sondage/core";
import type { Journal } from "@sondage/llm";
import type { Kind, Stored } from "../kind.ts";
import { loadKind } from "../kinds/index.ts";
import { missingPlugins } from "../plugins.ts";
import { findRunFolder, readJournal } from "./folder.ts";
import { type Ending, type Pins, type Resolved, readDocument } from "./record.ts";

/** A run as its journal records it. It can be read only while that journal is open. */
export interface SavedRun {
  folder: string;
  journal: Journal;
  kind: Kind;
  study: Resolved;
  pins: Pins;
  ending: Ending;
  stored: Stored;
}

export function savedRun(folder: string, journal: Journal, kind: Kind, study: Resolved): SavedRun {
  const kept = readDocument(journal, "kept")!;
  const stored: Stored = {
    seed: study.seed,
    rows: (table) => journal.rows(table),
    kept: <T>(name: string) => kept[name] as T | undefined,
    calls: (prefix) => journal.calls(prefix),
  };
  return {
    folder,
    journal,
    kind,
    study,
    stored,
    pins: readDocument(journal, "pins")!,
    ending: readDocument(journal, "ending")!,
  };
}

/** Opens a saved run for the length of `use`. It makes no model call, and works while the run is going again. */
export async function withRun<T>(path: string, use: (run: SavedRun) => T | Promise<T>): Promise<T> {
  const folder = findRunFolder(path);
  return readJournal(folder, async (journal) => {
    const study = readDocument(journal, "study");
    if (!study) {
      throw new InputError(
        `The run in ${folder} has no results yet: it is still going, or it was cut off. Its replies are saved. ` +
          "Run its study again to finish it, or with --offline to see what it has.",
      );
    }
    try {
      return await use(savedRun(folder, journal, await loadKind(study.kind), study));
    } catch (error) {
      const missing = isInputError(error) && missingPlugins(readDocument(journal, "provenance")?.plugins);
      throw missing ? new InputError(`${(error as Error).message}\n${missing}`, { cause: error }) : error;
    }
  });
}
