import { randomInt } from "node:crypto";
import { InputError } from "@sondage/core";
import type { Journal, OpenRunner, RunnerOptions } from "@sondage/llm";
import { locate } from "../file/document.ts";
import type { Study } from "../file/study.ts";
import type { Kind } from "../kind.ts";
import { isRunFolder, readJournal } from "./folder.ts";
import { type Pins, pinsFor, type Resolved, readDocument } from "./record.ts";

/** Reads every file that a study names and checks it. With a run folder, an absent seed is that run's. */
export async function resolveStudy(study: Study, folder?: string): Promise<Resolved> {
  const { kind, spec, files, source } = study;
  const seed = spec.seed ?? (await pinnedSeed(folder)) ?? randomInt(1_000_000);
  return locate(source, async () => {
    const plan = await kind.prepare(spec, { files, seed });
    const model = spec.model ?? kind.models(plan)[0];
    if (model === undefined) {
      const remedy = 'Add a line such as "model: haiku", or try it offline with --model demo.';
      throw new InputError(`The study names no model. ${remedy}`, { path: ["model"] });
    }
    return { kind: study.kindName, title: study.title, seed, model, spec, plan };
  });
}

async function pinnedSeed(folder: string | undefined): Promise<number | undefined> {
  if (folder === undefined || !isRunFolder(folder)) return undefined;
  return readJournal(folder, (journal) => readDocument(journal, "pins")?.seed);
}

/** What the study itself tells the runner. It has no say in endpoints or keys. */
export function runnerOptions(
  kind: Kind,
  study: Resolved,
): Pick<RunnerOptions, "model" | "models" | "settings" | "prices"> {
  return {
    model: study.model,
    models: kind.models(study.plan),
    settings: study.spec.settings,
    prices: study.spec.price,
  };
}

/** The pins that this study runs under in this journal, or the refusal. */
export function pin(kind: Kind, study: Resolved, runner: OpenRunner, journal: Journal, folder: string): Pins {
  const names = [study.model, ...kind.models(study.plan)].map((name) => runner.describe(name));
  const models = [
    ...new Set(names.map(({ provider, model }) => (provider === model ? model : `${provider}:${model}`))),
  ];
  const { title, seed } = study;
  const started_at = new Date().toISOString();
  return pinsFor(journal, { kind: study.kind, title, seed, models, prompts: kind.prompts, started_at }, folder);
}
