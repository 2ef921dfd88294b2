import type { Command } from "commander";

export function report(program: Command): void {
  program
    .command("report")
    .description("analyse a saved run again, print its report and write it")
    .argument("<run>", "a run folder")
    .option("--out <file>", "an .html, .md or .txt file (default: report.html in the run folder)")
    .option("--methods", "print the methods statement alone, and write it only with --out")
    .action(async (path: string, flags: { out?: string; methods?: boolean }, command: Command) => {
      const { analyseRun, findRunFolder, methodsOf, reportPath, withRun, writeReport } = await import("@sondage/study");
      const output = (await import("../output.ts")).outputFor(command);
      if (flags.methods) {
        const { items, report } = await withRun(path, (run) => methodsOf(run));
        if (flags.out !== undefined) await writeReport(flags.out, report);
        return output.result({ source: report.source, items }, report);
      }
      const outputs = await withRun(path, analyseRun);
      const out = flags.out ?? reportPath(findRunFolder(path));
      await writeReport(out, outputs.report);
      output.result(outputs.summary, outputs.report);
      output.notice(`\nReport: ${out}`);
    });
}
