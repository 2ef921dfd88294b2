import type { ChoiceFileOptions } from "@sondage/study";
import { type Command, InvalidArgumentError, Option } from "commander";
import { printAnalysis, type ReportFlag } from "../analysis.ts";
import { anyNumber, commaList, repeated } from "../options.ts";

/** `--reference A=LEVEL`, once for each attribute. */
function references(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Give an attribute and its level, such as gender=Male.");
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

function withSampleOptions(command: Command): Command {
  const se = new Option("--se <type>", "clustered errors (default: cr2 below 500 clusters, then cr1)");
  return command
    .option("--weights <column>", "sampling weights")
    .option("--cluster <column>", "the independent unit, if it is not the respondent")
    .option("--by <column>", "compare this column's groups; may be repeated", repeated)
    .addOption(se.choices(["cr0", "cr1", "cr2"]))
    .option("--report <file>", "also write the report, as .html, .md or .txt");
}

export function conjoint(program: Command): void {
  const command = program
    .command("conjoint")
    .description("estimate a conjoint from any long table of choices or ratings")
    .argument("<file>", "a table with one row for each profile shown")
    .option("--outcome <column>", "the choice (1 or 0) or the rating")
    .option("--respondent <column>", "who answered")
    .option("--attributes <columns>", "the attributes, separated by commas (default: those of the design)", commaList)
    .option("--design <file>", "levels, probabilities and forbidden combinations, or a conjoint's study file")
    .option("--reference <attribute=level>", "a reference level (default: the first); may be repeated", references)
    .option("--task <column>", "each respondent's tasks; adds the logit and the carry-over test")
    .option("--price <column>", "prices; adds willingness to pay")
    .option("--none <column>", "1 on the rows that stand for choosing none")
    .option("--profile <column>", "each profile's place in its task; adds the position tests")
    .option("--attribute-order <column>", "the attributes in the order shown, as a JSON array; adds their tests")
    .option("--repeat-of <column>", "on a repeated task's rows, the task that it repeats; adds reliability")
    .option("--irr <share>", "correct for a reliability that is known from elsewhere", anyNumber)
    .option("--human <file>", "people's answers, with the same columns, to set beside these");
  withSampleOptions(command).action(async (path: string, flags: ChoiceFileOptions & ReportFlag & { irr?: number }) => {
    const { analyseChoiceFile } = await import("@sondage/study");
    await printAnalysis(await analyseChoiceFile(path, { ...flags, correctReliability: flags.irr }), flags, command);
  });
}

export function maxdiff(program: Command): void {
  const command = program
    .command("maxdiff")
    .description("score a MaxDiff from any long table of best and worst picks")
    .argument("<file>", "a table with one row for each item shown")
    .option("--item <column>", "the item", "item")
    .option("--best <column>", "1 if it was picked as best, and otherwise 0", "best")
    .option("--worst <column>", "1 if it was picked as worst, and otherwise 0", "worst")
    .option("--respondent <column>", "who answered", "respondent");
  withSampleOptions(command).action(async (path: string, flags) => {
    const { analyseMaxDiffFile } = await import("@sondage/study");
    await printAnalysis(await analyseMaxDiffFile(path, flags), flags, command);
  });
}
