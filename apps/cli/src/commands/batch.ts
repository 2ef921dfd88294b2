import type { Block } from "@sondage/report";
import type { Command } from "commander";

const RUN = "a run folder, or the study file beside it";

async function show(path: string, command: Command, cancel: boolean): Promise<void> {
  const result = await (await import("@sondage/study")).runBatches(path, { cancel });
  const output = (await import("../output.ts")).outputFor(command);
  const { batches } = result;
  const table: Block = {
    type: "table",
    columns: ["Batch", "Model", "Status", "Finished", "Calls", "Submitted"],
    rows: batches.map((each) => [
      each.id ?? "not yet known",
      `${each.provider}:${each.model}`,
      each.status,
      `${each.finished}`,
      `${each.calls}`,
      each.submitted_at,
    ]),
  };
  output.result(result, batches.length > 0 ? [table] : "No batch is waiting.");
  if (batches.some(({ ended }) => ended)) {
    output.notice('Any replies are saved. Run the study again to go on, or use "sondage batch fetch" for its outputs.');
  }
  if (cancel && batches.some(({ id }) => id === null)) {
    output.notice("A batch whose id is not yet known was left to run, since it may be somebody else's.");
  }
}

export function batch(program: Command): void {
  const group = program.command("batch").description("follow or cancel the batches of a run made with --batch");
  group
    .command("status")
    .description("ask how far each batch is, and save the replies of those that have ended")
    .argument("<run>", RUN)
    .action((path: string, _flags: object, command: Command) => show(path, command, false));
  group
    .command("fetch")
    .description("save the replies of batches that have ended and write the run's outputs, submitting nothing")
    .argument("<run>", RUN)
    .action(async (path: string, _flags: object, command: Command) => {
      const { rerun, runBatches } = await import("@sondage/study");
      const { printRerun } = await import("../running.ts");
      const output = (await import("../output.ts")).outputFor(command);
      for (const warning of (await runBatches(path)).warnings) output.notice(`Warning: ${warning}`);
      const result = await rerun(path, { mode: "offline" });
      await printRerun(output, result);
    });
  group
    .command("cancel")
    .description("stop the batches; what they have answered is billed, and is kept")
    .argument("<run>", RUN)
    .action((path: string, _flags: object, command: Command) => show(path, command, true));
}
