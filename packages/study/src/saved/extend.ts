import { isDeepStrictEqual } from "node:util";
import { InputError, textSchema } from "@sondage/core";
import { z } from "zod";
import { checkSource } from "../file/document.ts";
import { filesIn } from "../file/files.ts";
import type { Question } from "../kind.ts";
import { type ForecastOptions, rehearse, type StudyForecast } from "../run/forecast.ts";
import type { Resolved } from "../run/record.ts";
import { extended, extensionRound } from "../run/resolve.ts";
import { type RunOptions, type RunResult, runResolved } from "../run/run.ts";
import { type SavedRun, withRun } from "../run/saved.ts";

export interface Extension extends RunResult {
  /** The id of the round that was added: `extension-1`, `extension-2`… */
  round: string;
}

function withQuestions({ folder, kind, study, ending }: SavedRun, questions: readonly Question[]): Resolved {
  if (!kind.extend) throw new InputError(`${folder} holds a ${study.kind} study. Only a survey can be extended.`);
  if (questions.length === 0) throw new InputError("Give at least one question to add.");
  if (ending.unanswered === 0) return extended(kind, study, [questions]);
  // Asking again for an extension that was cut short finishes it.
  if (isDeepStrictEqual(study.extensions?.at(-1), questions)) return study;
  throw new InputError(`The run in ${folder} is not complete. Finish it first, with "sondage run ${folder}".`);
}

/**
 * Puts a further round of questions to the personas of a saved survey, each in the conversation that it had. Only the
 * new round is paid for. It stays part of the run, also when the study file is run again.
 */
export async function extendRun(
  path: string,
  questions: readonly Question[],
  options: Omit<RunOptions, "out"> = {},
): Promise<Extension> {
  const { folder, kind, study } = await withRun(path, (run) => ({ ...run, study: withQuestions(run, questions) }));
  const result = await runResolved(kind, study, { ...options, out: folder });
  return { ...result, round: extensionRound(study.extensions!.length) };
}

/** What `extendRun` would send and cost. It sends and writes nothing. */
export function forecastExtension(
  path: string,
  questions: readonly Question[],
  options: Omit<ForecastOptions, "out"> = {},
): Promise<StudyForecast> {
  return withRun(path, (run) =>
    rehearse(run.kind, withQuestions(run, questions), run.journal, { ...options, out: run.folder }),
  );
}

const questionsSchema = z.array(z.union([textSchema, z.record(z.string(), z.unknown())]));

/** A YAML or JSON list of questions, alone or under `items`. */
export async function readQuestions(path: string): Promise<Question[]> {
  const schema = z.union([questionsSchema, z.strictObject({ items: questionsSchema })]);
  const content = checkSource(schema, await filesIn(".").document(path));
  return Array.isArray(content) ? content : content.items;
}
