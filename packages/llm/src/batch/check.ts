import { type Journal, openJournal } from "../journal/journal.ts";
import type { CatalogOptions } from "../models/catalog.ts";
import { openState } from "../runner/open.ts";
import type { BatchStatus } from "../runner/summary.ts";
import type { RunWarning } from "../warning.ts";
import { Batches } from "./batches.ts";

/**
 * Asks after a journal's batches, and stores the results of those that have ended. With `cancel`, it first asks the
 * provider to stop the others; what they have answered by then is billed, and is stored by a later check or run.
 */
export async function checkBatches(
  given: string | Journal,
  options: CatalogOptions & { cancel?: boolean } = {},
): Promise<{ batches: BatchStatus[]; warnings: RunWarning[] }> {
  const journal = typeof given === "string" ? openJournal(given) : given;
  try {
    const { state, clients } = await openState(journal, options);
    const batches = await new Batches(state, clients).collect(options.cancel).finally(() => clients.close());
    return { batches, warnings: state.warnings.list() };
  } finally {
    if (journal !== given) journal.close();
  }
}
