import { existsSync } from "node:fs";
import { isInputError } from "@sondage/core";
import { type CatalogOptions, openRunner } from "@sondage/llm";
import { defaultRunFolder, type Study } from "../file/study.ts";
import { isRunFolder, readJournal } from "./folder.ts";
import { pin, resolveStudy, runnerOptions } from "./resolve.ts";

/** `study.yaml` runs in `study.run`, and with other models or seeds in `study.2.run`, `study.3.run` and so on. */
export function isRunOf(path: string, folder: string): boolean {
  return [folder, folder.replace(/\.\d+\.run$/, ".run")].includes(defaultRunFolder(path));
}

/** What a run folder has paid for, if this study can go on in it. */
async function spentIn(folder: string, study: Study, options: CatalogOptions): Promise<number | undefined> {
  const resolved = await resolveStudy(study, folder);
  const runner = await openRunner({ ...options, ...runnerOptions(study.kind, resolved), mode: "dry" });
  return readJournal(folder, (journal) => {
    try {
      pin(study.kind, resolved, runner, journal, folder);
      return journal.usage().known_cost_usd;
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }).finally(() => runner.close());
}

/** The folder beside a study file that holds its run on this model and seed, or else the next free one. */
export async function placeRun(
  study: Study,
  options: CatalogOptions = {},
): Promise<{ folder: string; spent_usd: number }> {
  const first = defaultRunFolder(study.source.name);
  for (let number = 1; ; number++) {
    const folder = number === 1 ? first : first.replace(/\.run$/, `.${number}.run`);
    if (!existsSync(folder)) return { folder, spent_usd: 0 };
    const spent_usd = isRunFolder(folder) ? await spentIn(folder, study, options) : undefined;
    if (spent_usd !== undefined) return { folder, spent_usd };
  }
}
