import { counted, InputError } from "@sondage/core";
import type { CatalogOptions } from "@sondage/llm";
import { costRange, type Fact, formatCost, formatCount } from "@sondage/report";
import { forecastStudy, placeRun, readStudy } from "@sondage/study";
import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Jobs } from "../jobs.ts";
import { readStudyFile } from "../study-files.ts";
import type { Workspace } from "../workspace.ts";
import { body, parameter } from "./request.ts";

export interface ForecastView {
  /** Of the study file. A run starts only on the version that was forecast. */
  version: string;
  calls: number;
  max_calls: number;
  replayed: number;
  /** Every call goes to the demo model. */
  simulated: boolean;
  /** Covers what the run has spent and the forecast's upper end. `null` when a price is unknown. */
  suggested_cap: number | null;
  facts: Fact[];
  warnings: string[];
}

const startSchema = z.object({
  version: z.string(),
  max_calls: z.int().min(0),
  max_cost: z.number().min(0).nullable(),
});

/** Forecasting, starting, watching and stopping a study's run. */
export function runRoutes(workspace: Workspace, jobs: Jobs, catalog: CatalogOptions): Hono {
  const pathIn = (c: Context): string => workspace.path(parameter(c, "study"));

  async function open(path: string) {
    const { version } = await readStudyFile(path);
    const study = await readStudy(path, { root: workspace.root });
    const { folder, spent_usd } = await placeRun(study, catalog);
    return { version, study, spent_usd, options: { ...catalog, out: workspace.path(folder) } };
  }

  return new Hono()
    .get("/", (c) => c.json(jobs.view(pathIn(c))))
    .get("/forecast", async (c) => {
      const { version, study, spent_usd, options } = await open(pathIn(c));
      const { calls, max_calls, replayed, cost_usd, by_model, warnings } = await forecastStudy(study, options);
      return c.json<ForecastView>({
        ...{ version, calls, max_calls, replayed, warnings },
        simulated: calls > 0 && by_model.every(({ provider }) => provider === "demo"),
        suggested_cap: cost_usd && Math.ceil((spent_usd + cost_usd.high) * 100) / 100,
        facts: [
          { label: "New calls", value: formatCount(calls) },
          { label: "Expected cost", value: costRange(cost_usd) },
          ...(replayed > 0 ? [{ label: "Already saved", value: formatCount(replayed) }] : []),
          ...(spent_usd > 0 ? [{ label: "Spent so far", value: formatCost(spent_usd) }] : []),
        ],
      });
    })
    .post("/", async (c) => {
      const path = pathIn(c);
      const agreed = await body(c, startSchema);
      const { version, study, options } = await open(path);
      if (version !== agreed.version) throw new InputError("The study has changed. Look at its forecast again.");
      jobs.start(
        path,
        { study, version },
        { ...options, maxCalls: agreed.max_calls, maxCost: agreed.max_cost ?? undefined },
      );
      return c.json(jobs.view(path));
    })
    .post("/reanalyse", async (c) => {
      const path = pathIn(c);
      const { version, study, options } = await open(path);
      const { calls } = await forecastStudy(study, options);
      if (calls > 0) throw new InputError(`The study now needs ${counted(calls, "new call")}. Run it first.`);
      jobs.start(path, { study, version }, { ...options, mode: "offline" });
      await jobs.ended(path);
      const job = jobs.view(path)!;
      if (job.state === "refused") throw new InputError(job.message!);
      return c.json(job);
    })
    .post("/stop", (c) => {
      jobs.stop(pathIn(c));
      return c.json(jobs.view(pathIn(c)));
    });
}
