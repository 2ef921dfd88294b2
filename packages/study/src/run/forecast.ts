import { isParked, MAX_ATTEMPTS } from "@sondage/core";
import {
  type CatalogOptions,
  type Forecast,
  type Journal,
  openJournal,
  openRunner,
  type PlannedCall,
} from "@sondage/llm";
import { formatCount } from "@sondage/report";
import type { Study } from "../file/study.ts";
import type { Conduct, Kind } from "../kind.ts";
import { isRunFolder, readJournal } from "./folder.ts";
import type { Resolved } from "./record.ts";
import { pin, resolveStudy, runnerOptions } from "./resolve.ts";

export interface ForecastOptions extends CatalogOptions {
  /** A run folder whose stored replies need not be paid for again. It is only read. */
  out?: string;
  /** Forecast at the batch API's prices. */
  batch?: boolean;
  signal?: AbortSignal;
  /** Hears every request that would be sent. The forecast itself keeps the first few. */
  onCall?: (call: PlannedCall) => void;
}

export interface StudyForecast extends Forecast {
  title: string;
  seed: number;
  /** Calls that the journal already answers. */
  replayed: number;
  /** The most new calls, if every branch is taken and every answer has to be asked for again. */
  max_calls: number;
  warnings: string[];
}

/** A step that needs a parked call ends the work for now; the runner knows why. */
export async function conductUntilParked(kind: Kind, study: Resolved, run: Conduct): Promise<void> {
  try {
    await kind.conduct(study.plan, run);
  } catch (error) {
    if (!isParked(error)) throw error;
  }
}

function withHigherTop(forecast: Forecast, factor: number): Forecast {
  const raised = <T extends Pick<Forecast, "cost_usd">>(figures: T): T => ({
    ...figures,
    cost_usd: figures.cost_usd && { ...figures.cost_usd, high: figures.cost_usd.high * factor },
  });
  return { ...raised(forecast), by_model: forecast.by_model.map(raised) };
}

/** Runs the study on stand-in replies that are never stored. */
export async function rehearse(
  kind: Kind,
  study: Resolved,
  journal: Journal,
  options: ForecastOptions,
): Promise<StudyForecast> {
  const { env, aliases, providers, signal } = options;
  const runner = await openRunner({
    ...{ env, aliases, providers, signal, journal },
    ...runnerOptions(kind, study),
    mode: "dry",
    batchPrices: options.batch,
    onEvent: (event) => event.type === "planned" && options.onCall?.(event.call),
  });
  try {
    const { seed, prompts } = pin(kind, study, runner, journal, options.out ?? "");
    await conductUntilParked(kind, study, { runner, seed, prompts, add() {}, keep() {} });
  } finally {
    await runner.close();
  }
  const { forecast, progress, warnings } = runner.summary();
  const firstCalls = kind.maxCalls(study.plan);
  // A question that the journal has settled needs none of its further attempts.
  const spared = Math.max(progress.replayed, MAX_ATTEMPTS * (progress.replayed - progress.asked_again));
  const most = Math.ceil(firstCalls * (kind.maxAttempts?.(study.plan) ?? MAX_ATTEMPTS)) - spared;
  const longest = firstCalls - progress.replayed;
  const tookShortPath = forecast!.calls > 0 && longest > 2 * forecast!.calls;
  const shortPath =
    `The answers decide how much is asked, and the stand-in ones take a short path. A real model may make up to ` +
    `${formatCount(longest)} calls, which the top of the cost range allows for.`;
  return {
    title: study.title,
    seed: study.seed,
    ...(tookShortPath ? withHigherTop(forecast!, longest / forecast!.calls) : forecast!),
    replayed: progress.replayed,
    max_calls: forecast!.calls === 0 ? 0 : Math.max(most, forecast!.calls),
    warnings: [
      ...warnings.map((warning) => warning.message),
      ...(kind.warnings?.(study.plan) ?? []),
      ...(tookShortPath ? [shortPath] : []),
    ],
  };
}

/** The calls, the cost and the exact prompts that running a study would take. It sends and writes nothing. */
export async function forecastStudy(study: Study, options: ForecastOptions = {}): Promise<StudyForecast> {
  const { out } = options;
  const resolved = await resolveStudy(study, out);
  if (out !== undefined && isRunFolder(out))
    return readJournal(out, (journal) => rehearse(study.kind, resolved, journal, options));
  const blank = openJournal();
  const forecast = await rehearse(study.kind, resolved, blank, options).finally(() => blank.close());
  if (study.spec.seed === undefined) {
    forecast.warnings.push(`The study has no seed. To send exactly these prompts, add "seed: ${resolved.seed}".`);
  }
  return forecast;
}
