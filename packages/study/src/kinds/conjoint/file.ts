import { basename } from "node:path";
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
import { type Analysis, cellAt, findColumn, InputError, type Table, textSchema } from "@sondage/core";
import { conjointFindings, type HumanComparison, maxDiffFindings, type Report } from "@sondage/report";
import { z } from "zod";
import { checkSource, locate, under } from "../../file/document.ts";
import { type Files, filesIn } from "../../file/files.ts";
import { compareWithPeople, withComparison } from "./human.ts";

const designFileSchema = designSchema.extend({
  outcome: textSchema.optional(),
  cluster: textSchema.optional(),
  market: marketSchema.optional(),
});

interface FileOptions {
  /** No path may lead outside this folder. */
  root?: string;
}

export interface ChoiceFileOptions extends FileOptions, Partial<Omit<ConjointOptions, "design">> {
  /** A YAML or JSON file with a design, or a conjoint's study file. */
  design?: string;
  /** A table of people's answers, with the same outcome, respondent and attribute columns. */
  human?: string;
}

export interface FileAnalysis<A> {
  result: A & Marks;
  report: Report;
}

interface Marks {
  synthetic: boolean;
  simulated: boolean;
}

/** What a run's own tables say of themselves. */
function marksOf(table: Table): Marks {
  const marked = (name: string): boolean => {
    const column = findColumn(table, name);
    return column !== undefined && /^(true|1)$/i.test(String(cellAt(column, 0)));
  };
  return { synthetic: marked("synthetic"), simulated: marked("simulated") };
}

function reportHead(
  path: string,
  kind: string,
  { synthetic, simulated, warnings }: Analysis & Marks,
): Omit<Report, "sections"> {
  return {
    title: basename(path),
    kind,
    source: simulated ? "simulated" : synthetic ? "synthetic" : "supplied",
    warnings,
  };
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

/** Analyses any long table of choices or ratings. A repeated task corrects the estimates, unless they are synthetic. */
export async function analyseChoiceFile(
  path: string,
  given: ChoiceFileOptions,
): Promise<FileAnalysis<ConjointAnalysis>> {
  const files = filesIn(".", given.root);
  const design = given.design === undefined ? undefined : await readDesign(files, given.design);
  const { outcome = design?.outcome, respondent = design?.cluster } = given;
  if (outcome === undefined) throw new InputError("Name the column that holds the choice or rating, with --outcome.");
  if (respondent === undefined) throw new InputError("Name the column that says who answered, with --respondent.");
  const table = await files.table(path);
  const marks = marksOf(table);
  const correctReliability = given.correctReliability ?? (given.repeatOf !== undefined && !marks.synthetic);
  const market = given.market ?? (given.task === undefined ? undefined : design?.market);
  const options = { ...given, outcome, respondent, design, market, correctReliability };
  const analysis = analyzeConjoint(table, options);

  let comparison: HumanComparison | undefined;
  if (given.human !== undefined) {
    const people = await files.table(given.human);
    const ifPresent = (name?: string) => (name !== undefined && findColumn(people, name) ? name : undefined);
    const { attributes, reference, se, weights, none, repeatOf } = options;
    const columns = { weights: ifPresent(weights), none: ifPresent(none), repeatOf: ifPresent(repeatOf) };
    comparison = compareWithPeople(
      analysis,
      amce(people, { outcome, respondent, design, attributes, reference, se, ...columns }),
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
  const table = await filesIn(".", options.root).table(path);
  const result = { ...maxDiffScores(table, options), ...marksOf(table) };
  return { result, report: { ...reportHead(path, "MaxDiff analysis", result), ...maxDiffFindings(result, result) } };
}
