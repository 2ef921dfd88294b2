import { type Command, Option } from "commander";
import { synthpanelCommand } from "../synthpanel/globals.ts";

export function analyze(program: Command): void {
  synthpanelCommand(program, "analyze")
    .description("count and test the answers of a panel result, with no model call")
    .argument("<result>", "a result's id, or a file of the JSON that `panel run` prints")
    .addOption(new Option("--output <format>").choices(["text", "json", "csv"]))
    .action(async (result: string, flags: { output?: string }, command: Command) => {
      const { analysePanelResult, analysisCsv, analysisReport } = await import("@sondage/study");
      if (flags.output) program.setOptionValue("outputFormat", flags.output === "json" ? "json" : "text");
      const output = (await import("../output.ts")).outputFor(command);
      const analysis = await analysePanelResult(result);
      output.result(analysis, flags.output === "csv" ? analysisCsv(analysis).trimEnd() : analysisReport(analysis));
    });
}
