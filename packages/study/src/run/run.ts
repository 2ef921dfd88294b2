import { InputError } from "@sondage/core";
import {
  type Journal,
  type OpenRunner,
  openJournal,
  openRunner,
  type RunEvent,
  type RunnerOptions,
} from "@sondage/llm";
import { formatCount } from "@sondage/report";
import type { Study } from "../file/study.ts";
import type { Kind } from "../kind.ts";
import { loadKind } from "../kinds/index.ts";
import { tellPlugins } from "../plugins.ts";
import { checkRunFolder, findRunFolder, isRunFolder, journalPath } from "./folder.ts";
import { conductUntilParked, rehearse } from "./forecast.ts";
import { type Outputs, writeOutputs } from "./outputs.ts";
import { provenanceOf } from "./provenance.ts";
import { type Pins, type Resolved, writeDocuments } from "./record.ts";
import { pin, resolveStudy, runnerOptions } from "./resolve.ts";
import { savedRun, withRun } from "./saved.ts";

export const DEFAULT_MAX_CALLS = 5000;

export type StudyEvent =
  /** `calls` is the most that the study makes, replays included, if every first reply is usable. */
  | { type: "start"; title: string; folder: string; calls: number }
  | { type: "row"; table: string; row: object }
  | RunEvent;

export interface RunOptions
  extends Omit<RunnerOptions, keyof ReturnType<typeof runnerOptions> | "journal" | "mode" | "onEvent"> {
  /** The run folder. */
  out: string;
  /** Default: `live`. */
  mode?: "live" | "batch" | "offline";
  /** Asked when the study can make more than `maxCalls` new calls: 5,000 by default, `Infinity` for no limit. */
  confirm?: (calls: number) => boolean | Promise<boolean>;
  /** Lifts the default limit for a study that passes it, without asking or counting what a resume still needs. */
  confirmed?: boolean;
  onEvent?: (event: StudyEvent) => void;
}

export interface RunResult extends Outputs {
  folder: string;
  /** What this run added; `summary.usage` has the folder's total. */
  paid: { calls: number; replayed: number; cost_usd: number | null };
}

/**
 * Runs a study, or resumes it, and writes its folder.
 * @throws InputError for bad input or a refused start, before anything is paid for.
 */
export async function runStudy(study: Study, options: RunOptions): Promise<RunResult> {
  checkRunFolder(options.out);
  return runResolved(study.kind, await resolveStudy(study, options.out), options);
}

/** Runs a saved run again from its journal alone, with no need for the study file or any file that it named. */
export async function rerun(path: string, options: Omit<RunOptions, "out"> = {}): Promise<RunResult> {
  const study = await withRun(path, (run) => run.study);
  return runResolved(await loadKind(study.kind), study, { ...options, out: findRunFolder(path) });
}

export async function runResolved(kind: Kind, study: Resolved, options: RunOptions): Promise<RunResult> {
  const folder = options.out;
  const onEvent = (event: StudyEvent): void => {
    options.onEvent?.(event);
    tellPlugins(event, folder);
  };
  if (options.mode === "offline" && !isRunFolder(folder)) {
    throw new InputError(`--offline rebuilds a run from its journal, and ${folder} has none. Run the study first.`);
  }
  const journal = openJournal(journalPath(folder));
  try {
    const maxCalls = await callLimit(kind, study, journal, options);
    const runner = await openRunner({ ...options, ...runnerOptions(kind, study), journal, maxCalls, onEvent });
    try {
      const pins = pin(kind, study, runner, journal, folder);
      writeDocuments(journal, { pins, provenance: await provenanceOf(kind, study, journal, options) });
      onEvent({ type: "start", title: study.title, folder, calls: kind.maxCalls(study.plan) });
      await record(kind, study, pins, runner, journal, onEvent);
    } finally {
      await runner.close();
    }
    const { usage, progress } = runner.summary();
    const paid = { calls: usage.calls, replayed: progress.replayed, cost_usd: usage.cost_usd };
    const outputs = await writeOutputs(savedRun(folder, journal, kind, study));
    tellPlugins({ type: "end", summary: outputs.summary }, folder);
    return { folder, paid, ...outputs };
  } finally {
    journal.close();
  }
}

/** The limit on new calls, once any confirmation has been given. */
async function callLimit(
  kind: Kind,
  study: Resolved,
  journal: Journal,
  options: RunOptions,
): Promise<number | undefined> {
  const limit = options.maxCalls ?? DEFAULT_MAX_CALLS;
  const most = kind.maxCalls(study.plan);
  if (options.mode === "offline" || most <= limit) return limit;
  if (options.confirmed && options.maxCalls === undefined) return undefined;
  // A resumed or edited study pays only for what its journal lacks.
  const calls = journal.usage().calls === 0 ? most : (await rehearse(kind, study, journal, options)).calls;
  if (calls <= limit) return limit;
  if (await options.confirm?.(calls)) return undefined;
  throw new InputError(
    `This study can make ${formatCount(calls)} new calls, and the limit is ${formatCount(limit)}. ` +
      "See what they cost with --dry-run, then confirm with --yes or raise --max-calls.",
  );
}

/** Conducts the study, then replaces its rows and what describes them in one step. */
async function record(
  kind: Kind,
  study: Resolved,
  { seed, prompts }: Pins,
  runner: OpenRunner,
  journal: Journal,
  onEvent: (event: StudyEvent) => void,
): Promise<void> {
  const writers = new Map(Object.keys(kind.tables(study.plan)).map((table) => [table, journal.replaceRows(table)]));
  const kept: Record<string, unknown> = {};
  await conductUntilParked(kind, study, {
    runner,
    seed,
    prompts,
    add(table, order, row) {
      writers.get(table)!.add(order, row);
      onEvent({ type: "row", table, row });
    },
    keep(name, value) {
      kept[name] = value;
    },
  });
  const { simulated, stopped, batches, used, progress, warnings } = await runner.close();
  const ending = {
    ...{ simulated, stopped, batches, used },
    unanswered: progress.failed + progress.parked,
    warnings: warnings.map((warning) => warning.message),
    ended_at: new Date().toISOString(),
  };
  journal.transaction(() => {
    for (const writer of writers.values()) writer.commit();
    writeDocuments(journal, { study, ending, kept });
  });
}
