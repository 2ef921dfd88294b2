import type { Command } from "commander";
import { anyNumber, count, wholeNumber } from "../options.ts";

interface Flags {
  varianceSource: "pilot" | "published" | "assumed";
  costRatio?: number;
}

export function power(program: Command): void {
  program
    .command("power")
    .description("plan a study of people, alone or with personas: its size, power or detectable effect")
    .option("--sd <number>", "for a mean: the standard deviation of people's answers", anyNumber)
    .option("--share <fraction>", "for a share: its value in the control group", anyNumber)
    .option("--variance-source <source>", "where that figure is from: pilot, published or assumed (required)")
    .option("--effect <number>", "the difference to detect, in the outcome's units", anyNumber)
    .option("--n <people>", "people in each group", count)
    .option("--power <fraction>", "the power to reach (default: 0.8)", anyNumber)
    .option("--alpha <fraction>", "the test's level (default: 0.05)", anyNumber)
    .option("--sides <1|2>", "a one- or two-sided test (default: 2)", count)
    .option("--groups <1|2>", "one sample against a fixed value, or two arms (default: 2)", count)
    .option("--correlation <number>", "between people's answers and their personas', for a mixed design", anyNumber)
    .option("--cost-ratio <number>", "a persona's cost over a person's; finds the cheapest split", anyNumber)
    .option("--personas <n>", "with --n: further personas in each group", wholeNumber)
    .action(async ({ varianceSource, costRatio, ...flags }: Flags, command: Command) => {
      const { planStudy } = await import("@sondage/study");
      const { result, report } = planStudy({ ...flags, variance_source: varianceSource, cost_ratio: costRatio });
      (await import("../output.ts")).outputFor(command).result(result, report);
    });
}
