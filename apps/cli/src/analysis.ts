import type { Analysis } from "@sondage/core";
import type { FileAnalysis } from "@sondage/study";
import type { Command } from "commander";

export interface ReportFlag {
  report?: string;
}

/** Prints the analysis of a file, and writes its report if `--report` names a place. */
export async function printAnalysis(
  { result, report }: FileAnalysis<Analysis>,
  flags: ReportFlag,
  command: Command,
): Promise<void> {
  const output = (await import("./output.ts")).outputFor(command);
  output.result(result, report);
  if (flags.report === undefined) return;
  await (await import("@sondage/study")).writeReport(flags.report, report);
  output.notice(`\nReport: ${flags.report}`);
}
