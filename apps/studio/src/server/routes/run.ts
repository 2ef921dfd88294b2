import { counted, DEMO, InputError } from "@sondage/core";
import type { CatalogOptions } from "@sondage/llm";
import { costRange, type Fact, formatCost, formatCount } from "@sondage/report";
import { placeRun, readStudy } from "@sondage/study";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { CHANGED, Forecasts, type Placed } from "../forecasts.ts";
import type { Jobs } from "../jobs.ts";
import { versionOf } from "../study-files.ts";
import type { Workspace } from "../workspace.ts";
import { body, parameter, studyNames } from "./request.ts";

export interface ForecastView {
  /** Of the study's files. A run starts only on the version that was forecast. */
  version: string;
  calls: number;
  max_calls: number;
  replayed: number;
  /** Every call goes to the demo model. */
  simulated: boolean;
  spent_usd: number;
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

  const forecasts = new Forecasts();
  const forecast = (placed: Placed) => forecasts.of(placed, jobs.view(placed.study.source.name)?.state === "refused");

  async function open(c: Context): Promise<Placed & { spent_usd: number }> {
    const version = await versionOf(workspace, studyNames(c));
    const study = await readStudy(pathIn(c), { root: workspace.root });
    const { folder, spent_usd } = await placeRun(study, catalog);
    return { version, study, spent_usd, options: { ...catalog, out: workspace.path(folder) } };
  }

  return new Hono()
    .get("/", (c) => c.json(jobs.view(pathIn(c))))
    .get("/forecast", async (c) => {
      const placed = await open(c);
      const { version, spent_usd } = placed;
      const { calls, max_calls, replayed, cost_usd, by_model, warnings } = await forecast(placed);
      return c.json<ForecastView>({
        ...{ version, calls, max_calls, replayed, spent_usd, warnings },
        simulated: calls > 0 && by_model.every(({ provider }) => provider === DEMO),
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
      const { version, max_calls, max_cost } = await body(c, startSchema);
      const placed = await open(c);
      // The file may also change while it is being read.
      const versions = [placed.version, await versionOf(workspace, studyNames(c))];
      if (versions.some((each) => each !== version)) throw new InputError(CHANGED);
      jobs.start(placed, { maxCalls: max_calls, maxCost: max_cost ?? undefined });
      return c.json(jobs.view(pathIn(c)));
    })
    .post("/reanalyse", async (c) => {
      const path = pathIn(c);
      const placed = await open(c);
      const { calls } = await forecast(placed);
      if (calls > 0) throw new InputError(`The study now needs ${counted(calls, "new call")}. Run it first.`);
      jobs.start(placed, { mode: "offline" });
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
