import type { Command } from "commander";
import { printAnalysis, type ReportFlag } from "../analysis.ts";
import { repeated } from "../options.ts";

export function compare(program: Command): void {
  program
    .command("compare")
    .description("set saved runs beside the first: what moves each estimate, and which run is closest to people")
    .argument("<runs...>", "run folders of one kind of study")
    .option(
      "--benchmark <file>",
      "people's shares or answers, to rank surveys against (default: a run's own); may be repeated",
      repeated,
    )
    .option("--weights <column>", "the weights, in a benchmark with a row for each person")
    .option("--report <file>", "also write an .html, .md or .txt report")
    .action(
      async (paths: string[], flags: ReportFlag & { benchmark?: string[]; weights?: string }, command: Command) => {
        await printAnalysis(await (await import("@sondage/study")).compareRuns(paths, flags), flags, command);
      },
    );
}
