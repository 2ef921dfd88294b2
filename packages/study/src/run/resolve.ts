import { randomInt } from "node:crypto";
import { InputError, isInputError, modelName } from "@sondage/core";
import type { Journal, OpenRunner, RunnerOptions } from "@sondage/llm";
import { locate } from "../file/document.ts";
import type { Study } from "../file/study.ts";
import type { Kind, Question } from "../kind.ts";
import { isRunFolder, readJournal } from "./folder.ts";
import { type Pins, pinsFor, type Resolved, readDocument } from "./record.ts";

/** Reads every file that a study names and checks it. With a run folder, its seed and added rounds carry over. */
export async function resolveStudy(study: Study, folder?: string): Promise<Resolved> {
  const { kind, spec, files, source } = study;
  const earlier = folder !== undefined && isRunFolder(folder) ? await readJournal(folder, carriedOver) : {};
  const seed = spec.seed ?? earlier.seed ?? randomInt(1_000_000);
  return locate(source, async () => {
    const plan = await kind.prepare(spec, { files, seed });
    const model = spec.model ?? kind.models(plan)[0];
    if (model === undefined) {
      const remedy = 'Add a line such as "model: haiku", or try it offline with --model demo.';
      throw new InputError(`The study names no model. ${remedy}`, { path: ["model"] });
    }
    const resolved = { kind: study.kindName, title: study.title, seed, model, spec, plan };
    try {
      return earlier.extensions && kind.extend ? extended(kind, resolved, earlier.extensions) : resolved;
    } catch (error) {
      if (!isInputError(error)) throw error;
      const remedy = `That round was added to ${folder}. Keep what it refers to, or name another folder with --out.`;
      throw new InputError(`${error.message} ${remedy}`, { cause: error });
    }
  });
}

function carriedOver(journal: Journal): Partial<Pick<Resolved, "seed" | "extensions">> {
  return { seed: readDocument(journal, "pins")?.seed, extensions: readDocument(journal, "study")?.extensions };
}

export const extensionRound = (number: number): string => `extension-${number}`;

/** The study with a further round for each list of questions. */
export function extended(kind: Kind, study: Resolved, rounds: (readonly Question[])[]): Resolved {
  const earlier = study.extensions ?? [];
  const plan = rounds.reduce(
    (sofar, questions, index) => kind.extend!(sofar, extensionRound(earlier.length + index + 1), questions),
    study.plan,
  );
  return { ...study, plan, extensions: [...earlier, ...rounds] };
}

/** What the study itself tells the runner. It has no say in endpoints or keys. */
export function runnerOptions(
  kind: Kind,
  study: Resolved,
): Pick<RunnerOptions, "model" | "models" | "settings" | "prices"> {
  return {
    model: study.model,
    models: [...kind.models(study.plan), ...(kind.comparedModels?.(study.plan) ?? [])],
    settings: study.spec.settings,
    prices: study.spec.price,
  };
}

/** The pins that this study runs under in this journal, or the refusal. */
export function pin(kind: Kind, study: Resolved, runner: OpenRunner, journal: Journal, folder: string): Pins {
  const names = [study.model, ...kind.models(study.plan)].map((name) => runner.describe(name));
  const models = [...new Set(names.map(modelName))];
  const { title, seed } = study;
  const started_at = new Date().toISOString();
  return pinsFor(journal, { kind: study.kind, title, seed, models, prompts: kind.prompts, started_at }, folder);
}
