import { mkdir } from "node:fs/promises";
import { InputError } from "@sondage/core";
import { checkRunFolder, isRunFolder, journalPath } from "../run/folder.ts";
import { type Outputs, writeOutputs } from "../run/outputs.ts";
import { withRun } from "../run/saved.ts";

/** Copies a run to a new folder, where it can be extended or edited with every reply kept and the original untouched. */
export async function forkRun(path: string, out: string): Promise<Outputs & { folder: string }> {
  checkRunFolder(out);
  if (isRunFolder(out)) throw new InputError(`${out} already holds a run. Name a new folder.`);
  await withRun(path, async ({ folder, journal, ending }) => {
    if (ending.batches.length > 0) {
      throw new InputError(`The run in ${folder} is waiting for a batch. Run it again to fetch the answers first.`);
    }
    await mkdir(out, { recursive: true });
    journal.copyTo(journalPath(out));
  });
  return { folder: out, ...(await withRun(out, writeOutputs)) };
}
