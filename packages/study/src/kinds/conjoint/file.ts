import { basename, join } from "node:path";
import {
  amce,
  analyzeConjoint,
  type ConjointAnalysis,
  type ConjointOptions,
  checkDesign,
  conjointSchema,
  designSchema,
  type MaxDiffOptions,
  marketSchema,
  maxDiffScores,
} from "@sondage/conjoint";
import { type Analysis, findColumn, InputError, type Table, textSchema } from "@sondage/core";
import { conjointFindings, type HumanComparison, maxDiffFindings } from "@sondage/report";
import { z } from "zod";
import {
  type FileAnalysis,
  type FileOptions,
  reportHead,
  runColumn,
  runSample,
  tableMarks,
} from "../../file/analysis.ts";
import { checkSource, locate, under } from "../../file/document.ts";
import { type Files, filesIn } from "../../file/files.ts";
import { runNamed } from "../../run/folder.ts";
import { compareWithPeople, withComparison } from "./human.ts";

const designFileSchema = designSchema.extend({
  outcome: textSchema.optional(),
  cluster: textSchema.optional(),
  market: marketSchema.optional(),
});

export interface ChoiceFileOptions extends FileOptions, Partial<Omit<ConjointOptions, "design">> {
  /** A YAML or JSON file with a design, or a conjoint's study file. */
  design?: string;
  /** A table of people's answers, with the same outcome, respondent and attribute columns. */
  human?: string;
}

async function readDesign(files: Files, name: string): Promise<z.output<typeof designFileSchema>> {
  const source = await files.document(name);
  const isStudy = typeof source.value === "object" && source.value !== null && "conjoint" in source.value;
  const design = isStudy
    ? checkSource(z.object({ conjoint: conjointSchema }), source).conjoint
    : checkSource(designFileSchema, source);
  await locate(source, () => under(isStudy ? ["conjoint"] : [], () => checkDesign(design)));
  return design;
}

function choiceTable(path: string, files: Files): Promise<Table> {
  const folder = runNamed(path, files);
  if (folder === undefined) return files.table(path);
  const choices = join(folder, "choices.csv");
  throw new InputError(`${path} is a run. See its estimates with "sondage report ${path}", or name ${choices}.`);
}

/** Analyses any long table of choices or ratings. A repeated task corrects the estimates, unless they are synthetic. */
export async function analyseChoiceFile(
  path: string,
  given: ChoiceFileOptions,
): Promise<FileAnalysis<ConjointAnalysis>> {
  const files = filesIn(".", given.root);
  const design = given.design === undefined ? undefined : await readDesign(files, given.design);
  const table = await choiceTable(path, files);
  const { outcome = design?.outcome, respondent = design?.cluster } = given;
  if (outcome === undefined) throw new InputError("Name the column that holds the choice or rating, with --outcome.");
  if (respondent === undefined) throw new InputError("Name the column that says who answered, with --respondent.");
  const marks = tableMarks(table);
  const correctReliability = given.correctReliability ?? (given.repeatOf !== undefined && !marks.synthetic);
  const market = given.market ?? (given.task === undefined ? undefined : design?.market);
  // Left unnamed, a run's repeated task would count as a further one.
  const { none = runColumn(table, "none"), repeatOf = runColumn(table, "repeat_of") } = given;
  const { task = (none ?? repeatOf) && runColumn(table, "task") } = given;
  const columns = { outcome, respondent, task, none, repeatOf, ...runSample(table, given) };
  const options = { ...given, ...columns, design, market, correctReliability };
  const analysis = analyzeConjoint(table, options);

  let comparison: HumanComparison | undefined;
  if (given.human !== undefined) {
    const people = await files.table(given.human);
    const ifPresent = (name?: string) => (name !== undefined && findColumn(people, name) ? name : undefined);
    const { attributes, reference, se, weights } = given;
    const theirs = { weights: ifPresent(weights), none: ifPresent(none), repeatOf: ifPresent(repeatOf) };
    comparison = compareWithPeople(
      analysis,
      amce(people, { outcome, respondent, design, attributes, reference, se, ...theirs }),
      basename(given.human),
    );
  }
  const result = { ...withComparison(analysis, comparison), ...marks };
  const findings = conjointFindings(analysis, { synthetic: marks.synthetic, comparison });
  return { result, report: { ...reportHead(path, "Conjoint analysis", result), ...findings } };
}

/** Scores any long table of best and worst picks. */
export async function analyseMaxDiffFile(
  path: string,
  options: MaxDiffOptions & FileOptions,
): Promise<FileAnalysis<Analysis>> {
  const table = await choiceTable(path, filesIn(".", options.root));
  const result = { ...maxDiffScores(table, { ...options, ...runSample(table, options) }), ...tableMarks(table) };
  return { result, report: { ...reportHead(path, "MaxDiff analysis", result), ...maxDiffFindings(result, result) } };
}
