import { type Command, InvalidArgumentError } from "commander";
import { printAnalysis } from "../analysis.ts";
import { anyNumber, commaList, count, wholeNumber } from "../options.ts";

/** `1,7`, `1-7` or `-3..3` */
function scale(text: string): [number, number] {
  const ends = /^(-?\d+) ?(?:,|-|:|\.\.|to) ?(-?\d+)$/.exec(text.trim());
  if (!ends) throw new InvalidArgumentError("Give the lowest and highest rating, such as 1,7.");
  return [Number(ends[1]), Number(ends[2])];
}

function dimension(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError('Give a name and its question, such as "warmth=How warm is it?".');
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

/** The level may itself be `factor=level`, so the dimension follows the last sign. */
function target(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const at = text.lastIndexOf("=");
  if (at < 1)
    throw new InvalidArgumentError("Give a level and the dimension that it should raise, such as moral=duty.");
  const level = text.slice(0, at);
  return { ...earlier, [level]: [...(Object.hasOwn(earlier, level) ? earlier[level]! : []), text.slice(at + 1)] };
}

const coders = (text: string): number | string[] => (/^-?\d+$/.test(text) ? count(text) : commaList(text));

const CONDITION = "the column of conditions, or one per factor, separated by commas (default: condition)";
const REPORT = "also write the report, as .html, .md or .txt";

function onTexts(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument("<texts>", "a table with a row for each text, or the folder of a materials run")
    .option("--condition <columns>", CONDITION, commaList)
    .option("--text <column>", "the texts (default: text)")
    .option("--id <column>", "their ids (default: material_id or id, or else the row's number)");
}

function check(parent: Command): void {
  onTexts(parent, "check", "check length, readability, leakage, overlap and duplicates, with no model")
    .option("--length <share>", "the largest gap in mean words (default: 0.2)", anyNumber)
    .option("--readability <grades>", "the largest gap in mean reading grade (default: 2)", anyNumber)
    .option("--language <code>", "the texts' language; readability needs English")
    .option("--terms <terms>", "terms that no text may hold, in place of the condition labels", commaList)
    .option("--extra-terms <terms>", "more terms that no text may hold", commaList)
    .option("--allowed-terms <terms>", "labels or words that are not leaks", commaList)
    .option("--max-similarity <share>", "more alike than this is a near-duplicate (default: 0.75)", anyNumber)
    .option("--skip <checks>", "checks to leave out", commaList)
    .option("--strict", "exit with 2 unless every check passes")
    .option("--report <file>", REPORT)
    .action(async (path: string, flags, command: Command) => {
      const { checkTextFile } = await import("@sondage/study");
      const { length, readability, language, skip } = flags;
      const terms = { leakage_terms: flags.terms, extra_terms: flags.extraTerms, allowed_terms: flags.allowedTerms };
      const checks = { length, readability, language, skip, ...terms, max_similarity: flags.maxSimilarity };
      const analysis = await checkTextFile(path, { ...flags, checks });
      await printAnalysis(analysis, flags, command);
      if (flags.strict && analysis.result.verdict !== "pass") process.exitCode = 2;
    });
}

function sheets(parent: Command): void {
  onTexts(parent, "sheets", "write a blinded rating sheet for each coder, with instructions and a key")
    .requiredOption("--out <name>", "names the files; end it in .xlsx for Excel, or .csv")
    .option("--dimension <name=question>", "what to rate; may be repeated (default: those of the run)", dimension)
    .option("--scale <low,high>", "the lowest and highest rating (default: the run's, or 1,7)", scale)
    .option("--coders <n or names>", "how many coders, or their names (default: 1)", coders)
    .option("--n <texts>", "rate a stratified sample of this size (default: every text)", count)
    .option("--stratify-by <factors>", "the sample's strata (default: every factor)", commaList)
    .option("--min-per-stratum <n>", "the fewest texts from each stratum (default: 1)", wholeNumber)
    .option("--key <file>", "another place for the key (default: beside the sheets)")
    .action(async (path: string, flags, command: Command) => {
      const { writeRatingSheets } = await import("@sondage/study");
      const written = await writeRatingSheets(path, { ...flags, dimensions: flags.dimension });
      const lines = [
        `Give each coder one sheet, and ${written.instructions}:`,
        ...written.sheets.map((sheet) => `  ${sheet}`),
        `Keep ${written.key} to yourself: it undoes the blinding, and the import needs it.`,
      ];
      (await import("../output.ts")).outputFor(command).result(written, lines.join("\n"));
    });
}

function importSheets(parent: Command): void {
  parent
    .command("import")
    .description("read filled sheets into one table of ratings")
    .argument("<sheets...>", "the filled sheets")
    .requiredOption("--key <file>", "the key that was written with them")
    .option("--out <file>", "the table to write", "ratings.csv")
    .option("--dimensions <names>", "the columns to read (default: those in the key)", commaList)
    .option("--scale <low,high>", "the lowest and highest rating (default: the key's)", scale)
    .action(async (paths: string[], flags, command: Command) => {
      const { importRatingSheets } = await import("@sondage/study");
      const imported = await importRatingSheets(paths, flags);
      const { valid, blank, unreadable, out_of_range } = imported.counts;
      const counts = `${valid} valid, ${blank} blank, ${unreadable} unreadable, ${out_of_range} off the scale`;
      (await import("../output.ts")).outputFor(command).result(imported, `Wrote ${imported.file}. Ratings: ${counts}.`);
    });
}

function ratings(parent: Command): void {
  parent
    .command("ratings")
    .description("test whether conditions differ where they should, and only there")
    .argument("<file>", "a table with the columns material_id, condition, rater, dimension and rating")
    .option("--target <level=dimension>", "what a level should raise; may be repeated", target)
    .option("--condition <columns>", CONDITION, commaList)
    .option("--scale <low,high>", "the lowest and highest rating (default: the table's, or 1,7)", scale)
    .option("--min-margin <points>", "the least margin that counts (default: a twelfth of the scale)", anyNumber)
    .option("--equivalence-bound <points>", "the largest negligible difference (default: the same)", anyNumber)
    .option("--fixed-raters", "draw conclusions about these raters only")
    .option("--human <file>", "people's ratings of the same texts, to set beside these")
    .option("--report <file>", REPORT)
    .action(async (path: string, flags, command: Command) => {
      const { analyseRatingFile } = await import("@sondage/study");
      const options = { ...flags, targets: flags.target, raters: flags.fixedRaters ? "fixed" : "random" };
      await printAnalysis(await analyseRatingFile(path, options), flags, command);
    });
}

export function materials(program: Command): void {
  const parent = program.command("materials").description("check experimental texts, and have people rate them");
  for (const add of [check, sheets, importSheets, ratings]) add(parent);
}

export function reliability(program: Command): void {
  program
    .command("reliability")
    .description("measure agreement among raters: ICCs, Krippendorff's alpha and kappa")
    .argument("<file>", "a table with a column for each rater, or a row for each rating")
    .requiredOption("--unit <column>", "what was rated")
    .option("--raters <columns>", "the raters' columns (default: all the others)", commaList)
    .option("--rater <column>", "with a row for each rating: who rated (default: rater)")
    .option("--rating <column>", "with a row for each rating: the rating (default: rating)")
    .option("--dimension <column>", "with a row for each rating: on what (default: dimension, if there is one)")
    .option("--nominal", "read numbers as categories")
    .option("--report <file>", REPORT)
    .action(async (path: string, flags, command: Command) => {
      const { reliabilityOfFile } = await import("@sondage/study");
      await printAnalysis(await reliabilityOfFile(path, flags), flags, command);
    });
}
