import type { BatchStatus, Stop, UsageReport } from "@sondage/llm";
import type { Results } from "../kind.ts";
import { missingPlugins } from "../plugins.ts";
import { readDocument } from "./record.ts";
import type { SavedRun } from "./saved.ts";

/** What every output file says of its contents. */
export interface Marks {
  answers_describe?: string;
  synthetic: boolean;
  simulated: boolean;
  /** The texts were supplied, and a model only labelled them. */
  model_labelled?: true;
}

export function marksOf({ kind, study, ending: { simulated } }: SavedRun): Marks {
  if (kind.labelsOnly?.(study.plan)) return { synthetic: false, simulated, model_labelled: true };
  return { ...(kind.answersDescribe && { answers_describe: kind.answersDescribe }), synthetic: true, simulated };
}

/** `summary.json`. Each kind of study adds fields of its own. */
export interface Summary extends Results, Marks {
  status: "complete" | "incomplete" | "waiting";
  kind: string;
  title: string;
  seed: number;
  models: string[];
  /** All that this folder has paid for, answers to since-edited questions included. */
  usage: UsageReport;
  /** Why calls were left unsent. */
  stopped: Stop | null;
  batches: BatchStatus[];
}

export function summarise(run: SavedRun, results: Results): Summary {
  const { study, pins, ending, journal } = run;
  const { counts, warnings, ...findings } = results;
  const missing = missingPlugins(readDocument(journal, "provenance")?.plugins);
  const unfinished = ending.unanswered + counts.failed + counts.pending > 0;
  return {
    status: ending.batches.length > 0 ? "waiting" : unfinished ? "incomplete" : "complete",
    ...marksOf(run),
    kind: study.kind,
    title: study.title,
    seed: study.seed,
    models: pins.models,
    counts,
    usage: journal.usage(),
    stopped: ending.stopped,
    batches: ending.batches,
    ...findings,
    warnings: [
      ...new Set([
        ...ending.warnings,
        ...(run.kind.warnings?.(study.plan) ?? []),
        ...(missing ? [missing] : []),
        ...warnings,
      ]),
    ],
  };
}

/** What keeps a run from counting as a success, if anything does. The command, MCP and the studio all go by this. */
export function troubleWith({ status, counts, stopped }: Summary): { headline: string; remedy: string } | null {
  if (status === "waiting") return null;
  if (status === "incomplete") {
    const remedy = stopped?.message ?? "What was paid for is saved. Run the study again to ask for the rest.";
    return { headline: "This run is incomplete", remedy };
  }
  if (counts.invalid + counts.refused <= counts.valid) return null;
  const remedy =
    "Read the replies as received, in the run's tables, then mend the wording or try a more capable model.";
  return { headline: "Over half of the answers are unusable", remedy };
}

/** The exit status of `sondage run`. */
export function exitCode(summary: Summary): 0 | 2 | 130 {
  if (summary.status !== "complete" && summary.stopped?.reason === "interrupted") return 130;
  return troubleWith(summary) ? 2 : 0;
}
