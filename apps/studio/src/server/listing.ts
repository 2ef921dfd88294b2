import { readFile, stat } from "node:fs/promises";
import { parse } from "node:path";
import { formatCost } from "@sondage/report";
import { isRunOf, listRuns, parseSource, type RunListing } from "@sondage/study";
import type { Jobs } from "./jobs.ts";
import { isStudyName, MAX_STUDY_BYTES } from "./study-files.ts";
import type { Workspace } from "./workspace.ts";

/** Tells a study from other YAML and JSON, also while it has a syntax error. */
const STUDY_KEYS =
  /^\s*\{?\s*"?(panel|instrument)"?\s*:|^\s*\{?\s*"?kind"?\s*:\s*"?(survey|conjoint|maxdiff|materials|focus-group)\b/m;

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

function headOf(text: string, path: string): Pick<StudyEntry, "title" | "kind"> {
  const fallback = { title: parse(path).name, kind: "survey" };
  try {
    const { title, kind } = Object(parseSource(text, path).value);
    return { title: String(title ?? fallback.title), kind: String(kind ?? fallback.kind) };
  } catch {
    return fallback;
  }
}

export async function listWorkspace(workspace: Workspace, jobs: Jobs): Promise<Listing> {
  const studies: StudyEntry[] = [];
  for (const path of (await workspace.files()).filter(isStudyName)) {
    const { size, mtime } = await stat(path);
    const text = size > MAX_STUDY_BYTES ? "" : await readFile(path, "utf8").catch(() => "");
    if (!STUDY_KEYS.test(text)) continue;
    const changed_at = mtime.toISOString();
    studies.push({ name: workspace.name(path), ...headOf(text, path), changed_at, running: jobs.isRunning(path) });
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
