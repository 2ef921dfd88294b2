import type { ExportOptions } from "@sondage/study";
import type { Command } from "commander";

export function exportCommand(program: Command): void {
  program
    .command("export")
    .description("write a saved run's answers to a data file, with a codebook")
    .argument("<run>", "a run folder")
    .requiredOption("--out <file>", "the file to write; its extension picks the format")
    .option("--table <name>", "which of the run's tables (default: the main one)")
    .option("--wide", "a survey with one row for each respondent, in place of one for each answer")
    .action(async (path: string, flags: ExportOptions, command: Command) => {
      const { exportRun } = await import("@sondage/study");
      const output = (await import("../output.ts")).outputFor(command);
      const files = await exportRun(path, flags);
      output.result({ files }, `Wrote ${files.join(" and ")}.`);
    });
}
