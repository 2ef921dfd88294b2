import type { Command } from "commander";
import { repeated } from "../options.ts";

interface Flags {
  human: string;
  predicted: string;
  weights?: string;
  cluster?: string;
  by?: string[];
}

export function correct(program: Command): void {
  program
    .command("correct")
    .description("correct a model's predictions with a few human values (PPI++)")
    .argument("<file>", "a table with one row for each unit; rows with no human value are the unlabelled ones")
    .requiredOption("--human <column>", "people's numbers or labels, for a random part of the rows")
    .requiredOption("--predicted <column>", "the model's, for all rows")
    .option("--weights <column>", "sampling weights")
    .option("--cluster <column>", "the independent unit, if it is not the row")
    .option("--by <column>", "also correct within this column's groups; may be repeated", repeated)
    .action(async (path: string, flags: Flags, command: Command) => {
      const { result, report } = await (await import("@sondage/study")).correctFile(path, flags);
      (await import("../output.ts")).outputFor(command).result(result, report);
    });
}
