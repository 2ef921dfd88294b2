import type { Command } from "commander";

export function report(program: Command): void {
  program
    .command("report")
    .description("analyse a saved run again, print its report and write it")
    .argument("<run>", "a run folder")
    .option("--out <file>", "an .html, .md or .txt file (default: report.html in the run folder)")
    .action(async (path: string, flags: { out?: string }, command: Command) => {
      const { analyseRun, findRunFolder, reportPath, withRun, writeReport } = await import("@sondage/study");
      const output = (await import("../output.ts")).outputFor(command);
      const outputs = await withRun(path, analyseRun);
      const out = flags.out ?? reportPath(findRunFolder(path));
      await writeReport(out, outputs.report);
      output.result(outputs.summary, outputs.report);
      output.notice(`\nReport: ${out}`);
    });
}
