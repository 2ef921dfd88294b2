import { readFile, stat } from "node:fs/promises";
import { parse } from "node:path";
import { formatCost } from "@sondage/report";
import { isRunOf, kindNames, listRuns, parseSource, type RunListing } from "@sondage/study";
import type { Jobs } from "./jobs.ts";
import { isStudyName, MAX_STUDY_BYTES } from "./study-files.ts";
import type { Workspace } from "./workspace.ts";

/** Spares other YAML and JSON from being parsed. */
const STUDY_KEYS = /\b(panel|instrument|kind)["']?\s*:/;

export interface StudyEntry {
  name: string;
  title: string;
  kind: string;
  changed_at: string;
  running: boolean;
}

export interface RunEntry extends RunListing {
  cost: string;
  /** The study file beside it that it belongs to. */
  study?: string;
}

export interface Listing {
  studies: StudyEntry[];
  runs: RunEntry[];
  warnings: string[];
}

/** A study's title and kind; nothing for any other file. */
function headOf(text: string, path: string): Pick<StudyEntry, "title" | "kind"> | undefined {
  if (!STUDY_KEYS.test(text)) return undefined;
  try {
    const { title = parse(path).name, panel, kind = panel && "survey" } = Object(parseSource(text, path).value);
    return kindNames.includes(kind) ? { title: String(title), kind } : undefined;
  } catch {
    // A syntax error must not hide a study from the place where it can be mended.
    return { title: parse(path).name, kind: "unreadable" };
  }
}

export async function listWorkspace(workspace: Workspace, jobs: Jobs): Promise<Listing> {
  const studies: StudyEntry[] = [];
  for (const path of (await workspace.files()).filter(isStudyName)) {
    const { size, mtime } = await stat(path);
    const text = size > MAX_STUDY_BYTES ? "" : await readFile(path, "utf8").catch(() => "");
    const head = headOf(text, path);
    if (!head) continue;
    const changed_at = mtime.toISOString();
    studies.push({ name: workspace.name(path), ...head, changed_at, running: jobs.isRunning(path) });
  }
  const { runs, warnings } = await listRuns(workspace.root);
  return {
    studies: studies.sort((a, b) => b.changed_at.localeCompare(a.changed_at)),
    runs: runs.map((run) => ({
      ...run,
      cost: formatCost(run.cost_usd),
      study: studies.find(({ name }) => isRunOf(workspace.path(name), run.folder))?.name,
    })),
    warnings: warnings.map((warning) => workspace.shorten(warning)),
  };
}
