import type { Command } from "commander";

export function exportCommand(program: Command): void {
  program
    .command("export")
    .description("write a saved run's answers to a data file")
    .argument("<run>", "a run folder")
    .requiredOption("--out <file>", "the file to write; its extension picks the format")
    .option("--table <name>", "which of the run's tables (default: the main one)")
    .action(async (path: string, flags: { out: string; table?: string }, command: Command) => {
      const { exportRun } = await import("@sondage/study");
      const output = (await import("../output.ts")).outputFor(command);
      const files = await exportRun(path, flags);
      output.result({ files }, `Wrote ${files.join(" and ")}.`);
    });
}
