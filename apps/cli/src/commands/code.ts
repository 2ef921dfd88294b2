import type { Command } from "commander";
import { anyNumber, commaList, type SpendingOptions, wholeNumber, withSpendingOptions } from "../options.ts";

/** The flags that are keys of a coding study as they stand. */
const KEYS = [
  "model",
  "seed",
  "codebook",
  "text",
  "id",
  "item",
  "question",
  "single",
  "by",
  "weights",
  "cluster",
  "human",
] as const;

type Flags = SpendingOptions &
  Record<(typeof KEYS)[number], unknown> & { out?: string; draft?: boolean; temperature?: number };

export function code(program: Command): void {
  const command = program
    .command("code")
    .description("apply a codebook to free text, or draft one; count the codes and check them against people's")
    .argument("<data>", "a table of texts, or the run folder of a survey or focus group")
    .requiredOption("--model <model>", "provider:id, an alias or demo")
    .option("--codebook <file>", "YAML, JSON, or a table of name and definition (default: draft one, then apply it)")
    .option("--draft", "draft a codebook and stop, so that you can revise it")
    .option("--text <column>", "the column of texts (default: text, response, answer or comment)")
    .option("--id <column>", "the column that names each text")
    .option("--item <id>", "which open item of a saved survey (default: all)")
    .option("--question <text>", "the question that the texts answer")
    .option("--single", "give each text at most one code")
    .option("--by <columns>", "split the counts by these columns or attributes", commaList)
    .option("--weights <column>", "the column of weights")
    .option("--cluster <column>", "each text's author, where one wrote several")
    .option("--human [column]", "people's codes: a column of lists, or with no name a 1-or-0 column for each code")
    .option("--temperature <t>", "the sampling temperature (default: the provider's)", anyNumber)
    .option("--seed <n>", "fixes the sample that a draft reads", wholeNumber)
    .option("--out <dir>", "the run folder (default: DATA-codes.run)");
  withSpendingOptions(command).action(async (data: string, flags: Flags) => {
    const { folderBeside, studyFromFlags } = await import("@sondage/study");
    const { runOrForecast } = await import("../running.ts");
    const output = (await import("../output.ts")).outputFor(command);
    const study = await studyFromFlags(data, {
      kind: "coding",
      data,
      ...Object.fromEntries(KEYS.map((key) => [key, flags[key]])),
      draft_only: flags.draft,
      settings: flags.temperature === undefined ? undefined : { temperature: flags.temperature },
    });
    await runOrForecast(output, study, { ...flags, out: flags.out ?? folderBeside(data, "codes") });
  });
}
