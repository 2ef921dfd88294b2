import { type BatchStatus, type CatalogOptions, checkBatches } from "@sondage/llm";
import { findRunFolder, journalPath } from "./folder.ts";

/** Asks after a run's batches, or cancels them, and stores the replies of those that have ended. */
export async function runBatches(
  path: string,
  options: CatalogOptions & { cancel?: boolean } = {},
): Promise<{ batches: BatchStatus[]; warnings: string[] }> {
  const { batches, warnings } = await checkBatches(journalPath(findRunFolder(path)), options);
  return { batches, warnings: warnings.map((warning) => warning.message) };
}
