import { createHash } from "node:crypto";
import { InputError } from "@sondage/core";
import type { CatalogOptions } from "@sondage/llm";
import {
  forecastStudy,
  isRunFolder,
  listRuns,
  resolveStudy,
  type Study,
  type StudyForecast,
  withRun,
} from "@sondage/study";

export const CHANGED = "The study has changed. Look at its forecast again.";

export type Outlook = Pick<StudyForecast, "calls" | "max_calls" | "replayed" | "cost_usd" | "by_model" | "warnings">;

/** A study as it stands, and the folder that it would run in. */
export interface Placed {
  study: Study;
  /** Of its files. */
  version: string;
  options: CatalogOptions & { out: string };
}

/** Nothing is left to ask if the run in a folder answered every call of this very study. */
function nothingLeft(folder: string, resolved: string): Promise<Outlook | undefined> {
  return withRun(folder, ({ study, ending: { used } }) => {
    if (JSON.stringify(study) !== resolved) return undefined;
    const replayed = used.reduce((sum, { calls }) => sum + calls, 0);
    return { calls: 0, max_calls: 0, replayed, cost_usd: { low: 0, high: 0 }, by_model: [], warnings: [] };
  });
}

/** The latest forecast of each study. A rehearsal walks every call, so none is made twice or for an old version. */
export class Forecasts {
  private readonly latest = new Map<string, { version: string; basis: string; outlook: Promise<Outlook> }>();

  /** `rehearse` is for a study whose last run belied its forecast. */
  async of({ study, version, options }: Placed, rehearse = false): Promise<Outlook> {
    const path = study.source.name;
    const resolved = JSON.stringify(await resolveStudy(study, options.out));
    const [run] = isRunFolder(options.out) ? (await listRuns(options.out)).runs : [];
    const known = run?.status === "complete" && !rehearse && (await nothingLeft(options.out, resolved));
    if (known) return known;

    const basis = createHash("sha256")
      .update(`${version} ${JSON.stringify(run)} ${resolved}`)
      .digest("hex");
    if (this.latest.get(path)?.basis !== basis) {
      const onCall = (): void => {
        if (this.latest.get(path)?.version !== version) throw new InputError(CHANGED);
      };
      const entry = { version, basis, outlook: forecastStudy(study, { ...options, onCall }) };
      entry.outlook.catch(() => (entry.basis = ""));
      this.latest.set(path, entry);
    }
    return this.latest.get(path)!.outlook;
  }
}
