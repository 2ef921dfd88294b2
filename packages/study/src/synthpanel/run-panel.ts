import { rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { InputError, isInputError } from "@sondage/core";
import type { Env } from "@sondage/llm";
import { sourceOf } from "../file/document.ts";
import type { Study } from "../file/study.ts";
import type { Question } from "../kind.ts";
import { isPlainId } from "../packs/data-folder.ts";
import { isRunFolder } from "../run/folder.ts";
import { type RunOptions, type RunResult, runStudy } from "../run/run.ts";
import { withRun } from "../run/saved.ts";
import { extendRun } from "../saved/extend.ts";
import { outcomeOf, type PanelOutcome, storedShape } from "./outputs.ts";
import {
  getPanelResult,
  hasPanelResult,
  newResultId,
  resultRunFolder,
  saveBeforeExtension,
  saveResult,
} from "./results.ts";
import { toInstrument } from "./to-instrument.ts";
import { type PanelContext, type PanelRequest, toStudy } from "./to-study.ts";
import type { RoundView } from "./view/shapes.ts";

type Options = Omit<RunOptions, "out">;

interface Place {
  id: string;
  /** An ordinary run folder. */
  folder: string;
  context: PanelContext;
  env: Env;
}

/** A request that has been translated and checked. */
export interface PanelJob extends Place {
  study: Study;
}

/** With `resume`, the run goes into that result's folder, and pays only for what it lacks. */
export async function preparePanelJob(
  request: PanelRequest,
  { resume, env = process.env }: { resume?: string; env?: Env } = {},
): Promise<PanelJob> {
  const id = resume ?? newResultId();
  const folder = resultRunFolder(id, env);
  if (resume !== undefined && !isRunFolder(folder)) throw new InputError(`There is no run "${id}" to resume.`);
  const job = { id, folder, env, ...(await toStudy(request, env)) };
  if (resume !== undefined) await checkResumes(job);
  return job;
}

/** Other questions or personas under a result's id would take the place of the answers that it holds. */
async function checkResumes({ id, context, env }: Place): Promise<void> {
  // A run that was killed has no result yet.
  if (!hasPanelResult(id, env)) return;
  const before = (await getPanelResult(id, env)).context as PanelContext;
  if (before.asked === context.asked) return;
  throw new InputError(
    `The result "${id}" is of other questions or personas. Resume it with its own, extend it, or start a new run.`,
  );
}

async function saveOutcome({ id, context, env }: Place, { folder, summary }: RunResult): Promise<PanelOutcome> {
  const outcome = await withRun(folder, (run) => outcomeOf(id, run, summary, context));
  await saveResult(id, storedShape(outcome), env);
  return outcome;
}

/** Runs the job's survey, and saves the view of it under the job's id. */
export async function runPanelJob(job: PanelJob, options: Options = {}): Promise<PanelOutcome> {
  let holdsWork = isRunFolder(job.folder);
  const onEvent: Options["onEvent"] = (event) => {
    holdsWork = true;
    options.onEvent?.(event);
  };
  const result = await runStudy(job.study, { ...options, env: job.env, out: job.folder, onEvent }).catch((error) => {
    // Each request has a new folder, so a refused start would leave one behind for good.
    if (isInputError(error) && !holdsWork) rmSync(job.folder, { recursive: true, force: true });
    throw error;
  });
  return saveOutcome(job, result);
}

/** Further questions for a saved result, translated and checked. */
export interface ExtensionJob extends Place {
  questions: Question[];
}

/** The rest are accepted for synthpanel's sake. Another model would not be the one that had the conversation. */
type ExtensionOptions = { env?: Env } & Pick<
  PanelRequest,
  "vars" | "allow_unresolved" | "model" | "synthesis" | "synthesis_model" | "synthesis_prompt"
>;

export async function prepareExtension(
  id: string,
  questions: unknown,
  { vars, allow_unresolved: allowUnresolved, env = process.env, ...wishes }: ExtensionOptions = {},
): Promise<ExtensionJob> {
  const { context } = await getPanelResult(id, env);
  const folder = resultRunFolder(id, env);
  if (!context || !isRunFolder(folder)) {
    throw new InputError(`The result "${id}" has no stored conversations to go on with. Run the panel again.`);
  }
  const { instrument } = await toInstrument(sourceOf({ questions }, "The questions"), {
    vars,
    allowUnresolved,
    extending: true,
  });
  const items = instrument.rounds![0]!.items!.map(({ id: _, ...item }) => item);
  const own = context as PanelContext;
  const { model = own.model, synthesis, synthesis_model, synthesis_prompt } = wishes;
  const overruled = model !== own.model || synthesis === false || synthesis_model || synthesis_prompt;
  const notes = overruled ? ["An extension keeps the run's own models and synthesis settings."] : [];
  return { id, folder, env, context: { ...own, notes: [...own.notes, ...notes] }, questions: items };
}

const extensionsIn = (rounds: unknown): number => (rounds as RoundView[]).filter((round) => round.extension).length;

/** Writes a result's file again, and keeps a copy of the old one if a round has been added since. */
async function saveAgain(place: Place, result: RunResult): Promise<PanelOutcome> {
  const { id, ...before } = await getPanelResult(place.id, place.env);
  const outcome = await saveOutcome(place, result);
  if (extensionsIn(outcome.run.rounds) > extensionsIn(before.rounds)) await saveBeforeExtension(id, before, place.env);
  return outcome;
}

/** Asks one more round, in each persona's own conversation. */
export async function runExtension(job: ExtensionJob, options: Options = {}): Promise<PanelOutcome> {
  return saveAgain(job, await extendRun(job.folder, job.questions, { ...options, env: job.env }));
}

/** If a run that was extended or run again is a panel result's, brings that result's file up to date. */
export async function updatePanelResult(result: RunResult, env: Env = process.env): Promise<void> {
  const { folder } = result;
  const id = basename(folder, ".run");
  if (!isPlainId(id) || resolve(folder) !== resolve(resultRunFolder(id, env)) || !hasPanelResult(id, env)) return;
  const { context } = await getPanelResult(id, env);
  await saveAgain({ id, folder, env, context: context as PanelContext }, result);
}
