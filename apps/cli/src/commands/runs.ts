import type { Command } from "commander";
import { type SpendingOptions, withSpendingOptions } from "../options.ts";

const RUN = "a run folder, or the study file beside it";

async function list(folder: string, _flags: object, command: Command): Promise<void> {
  const { formatCost, formatCount } = await import("@sondage/report");
  const found = await (await import("@sondage/study")).listRuns(folder);
  const output = (await import("../output.ts")).outputFor(command);
  if (found.runs.length === 0) return output.result(found, `There is no run in ${folder}. Try: sondage demo`);
  const columns = ["Run", "Title", "Kind", "Model", "Status", "Started (UTC)", "Calls", "Cost"];
  const rows = found.runs.map((run) => [
    ...[run.folder, run.title, run.kind, run.models.join(", "), run.status],
    run.started_at.slice(0, 16).replace("T", " "),
    formatCount(run.calls),
    formatCost(run.cost_usd),
  ]);
  output.result(found, [{ type: "table", columns, rows }]);
}

async function show(path: string, _flags: object, command: Command): Promise<void> {
  const { analyseRun, withRun } = await import("@sondage/study");
  const { summary, report } = await withRun(path, analyseRun);
  (await import("../output.ts")).outputFor(command).result(summary, report, { brief: true });
}

async function extend(
  path: string,
  typed: string[],
  flags: SpendingOptions & { items?: string },
  command: Command,
): Promise<void> {
  const { extendRun, forecastExtension, readQuestions } = await import("@sondage/study");
  const { printRerun, watchRun } = await import("../running.ts");
  const output = (await import("../output.ts")).outputFor(command);
  const questions = [...typed, ...(flags.items === undefined ? [] : await readQuestions(flags.items))];
  if (flags.dryRun) {
    const forecast = await forecastExtension(path, questions, { batch: flags.batch });
    return output.result(forecast, (await import("@sondage/report")).forecastBlocks(forecast));
  }
  const result = await watchRun(output, { ...flags, out: path }, (options) => extendRun(path, questions, options));
  await printRerun(output, result);
}

async function fork(path: string, out: string, _flags: object, command: Command): Promise<void> {
  const { folder, summary } = await (await import("@sondage/study")).forkRun(path, out);
  const output = (await import("../output.ts")).outputFor(command);
  output.result({ folder, title: summary.title }, `Copied "${summary.title}" to ${folder}.`);
  output.notice(`Add a round with "sondage runs extend", or run an edited study with --out ${folder}.`);
}

export function runs(program: Command): void {
  const group = program.command("runs").description("list, show, extend and fork saved runs");
  group
    .command("list", { isDefault: true })
    .description("list the runs in and below a folder, the newest first")
    .argument("[folder]", "where to look", ".")
    .action(list);
  group.command("show").description("print a run's results, and write nothing").argument("<run>", RUN).action(show);
  const extending = group
    .command("extend")
    .description("ask a survey's personas a further round, each in the conversation that it had")
    .argument("<run>", RUN)
    .argument("[questions...]", "open questions")
    .option("--items <file>", "a YAML or JSON list of items, written as in a study file");
  withSpendingOptions(extending).action(extend);
  group
    .command("fork")
    .description("copy a run, to extend or edit it without paying again or changing the original")
    .argument("<run>", RUN)
    .argument("<folder>", "a new folder")
    .action(fork);
}
