import { existsSync } from "node:fs";
import { Batches } from "../batch/batches.ts";
import { type Journal, openJournal } from "../journal/journal.ts";
import { Recorder } from "../journal/recorder.ts";
import { type CatalogOptions, loadCatalog } from "../models/catalog.ts";
import { Models } from "../models/model.ts";
import type { Price } from "../models/prices.ts";
import { Clients } from "../wire/clients.ts";
import { DirectTransport } from "../wire/direct.ts";
import { Forecaster } from "./forecast.ts";
import { type CheckedOptions, checkOptions, type RunnerOptions } from "./options.ts";
import { JournalledRunner, type OpenRunner } from "./runner.ts";
import { RunState } from "./state.ts";
import type { RunEvent } from "./summary.ts";

/** What every piece of work on a journal's calls starts from. */
export async function openState(
  journal: Journal,
  options: CatalogOptions & { prices?: [string, Price][]; onEvent?: (event: RunEvent) => void },
): Promise<{ state: RunState; clients: Clients }> {
  const [catalog, { calcPrice }] = await Promise.all([loadCatalog(options), import("@pydantic/genai-prices")]);
  const recorder = new Recorder(journal);
  const models = new Models(
    catalog,
    recorder,
    [...Object.entries(catalog.prices), ...(options.prices ?? [])],
    calcPrice,
  );
  return { state: new RunState(recorder, models, options.onEvent ?? (() => {})), clients: new Clients(catalog) };
}

function journalFor({ journal, mode }: CheckedOptions): Journal {
  if (typeof journal === "object") return journal;
  // A dry run leaves no trace.
  if (mode === "dry") return journal && existsSync(journal) ? openJournal(journal, { readOnly: true }) : openJournal();
  return openJournal(journal);
}

/**
 * A runner for any study: it stores each reply before handing it back, finds each model's allowance by itself, and
 * keeps to the limits given. Close it when the work is done.
 * @throws InputError, before anything is paid for, for an unknown model, a missing key, or a cap with no price.
 */
export async function openRunner(given: RunnerOptions): Promise<OpenRunner> {
  const options = checkOptions(given);
  const journal = journalFor(options);
  let clients: Clients | undefined;
  const release = async () => {
    if (journal !== options.journal) journal.close();
    await clients?.close();
  };
  try {
    const opened = await openState(journal, options);
    const { state } = opened;
    clients = opened.clients;
    const models = [options.model, ...(options.models ?? [])].map((name) => state.models.named(name));
    const forecaster =
      options.mode === "dry"
        ? new Forecaster(state, (await import("tokenx")).estimateTokenCount, options.batchPrices ?? false)
        : undefined;
    const batches = new Batches(state, clients);
    const transport = options.transport ?? new DirectTransport(clients);
    const runner = new JournalledRunner(options, { state, transport, batches, forecaster, release });
    if (options.mode === "live" || options.mode === "batch") {
      if (options.mode === "batch") batches.check(models[0]!);
      await batches.collect();
      if (options.maxCost !== undefined) state.capAt(options.maxCost, "journal");
      else if (options.allowance !== undefined) state.capAt(options.allowance, "runner");
      for (const model of models) await runner.prepare(model);
    }
    return runner;
  } catch (error) {
    await release();
    throw error;
  }
}
