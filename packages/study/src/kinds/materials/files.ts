import { type Analysis, type Estimate, InputError } from "@sondage/core";
import {
  type AnalysisOptions,
  type Attention,
  analyseRatings,
  attentionList,
  type CheckSettings,
  checkMaterials,
  compareTiers,
  type MaterialChecks,
  type MaterialColumns,
  type RatingAnalysis,
  type RatingSet,
  type RatingTableOptions,
  readRatings,
} from "@sondage/materials";
import { ratingFindings, reliabilityFindings, textCheckFindings } from "@sondage/report";
import { type RatingColumns, type Reliability, reliability } from "@sondage/stats";
import { type FileAnalysis, type FileOptions, reportHead, tableMarks } from "../../file/analysis.ts";
import { filesIn } from "../../file/files.ts";
import { readTextSource } from "./source.ts";

export interface TextFileOptions extends FileOptions, MaterialColumns {
  /** For a run folder, these replace the study's own. */
  checks?: Partial<CheckSettings>;
}

/** Tier 1, on any table of texts or on a materials run. */
export async function checkTextFile(
  path: string,
  options: TextFileOptions = {},
): Promise<FileAnalysis<Analysis & MaterialChecks & { attention: Attention[] }>> {
  const { set, marks, spec } = await readTextSource(filesIn(".", options.root), path, options);
  const given = Object.entries(options.checks ?? {}).filter(([, value]) => value !== undefined);
  const checks = checkMaterials(set, { ...spec?.checks, ...Object.fromEntries(given) });
  const attention = attentionList(set, checks.flags);
  const result = { estimates: [], warnings: [], ...checks, attention, ...marks };
  return {
    result,
    report: { ...reportHead(path, "Local checks of texts", result), ...textCheckFindings(checks, attention) },
  };
}

export interface RatingFileOptions extends FileOptions, RatingTableOptions, AnalysisOptions {
  /** People's ratings of the same texts, to set beside these. */
  human?: string;
}

type RatingResult = RatingAnalysis & { attention: Attention[]; human_ratings?: RatingAnalysis };

/** Analyses any long table of ratings, by models or by people. */
export async function analyseRatingFile(
  path: string,
  options: RatingFileOptions = {},
): Promise<FileAnalysis<RatingResult>> {
  const { targets, minMargin, equivalenceBound, raters } = options;
  const settings = { targets, minMargin, equivalenceBound, raters };
  const files = filesIn(".", options.root);
  const table = await files.table(path);
  const set = readRatings(table, options);
  const own = analyseRatings(set, settings);
  const marks = tableMarks(table);
  const head = (result: Analysis) => reportHead(path, "Ratings of texts", { ...result, ...marks });
  if (options.human === undefined) {
    const attention = attentionIn([set], [own]);
    return { result: { ...own, attention, ...marks }, report: { ...head(own), ...ratingFindings([own], attention) } };
  }

  const people = readRatings(await files.table(options.human), { condition: set.factors, scale: options.scale });
  if (people.ratings.some((each) => each.rater_model !== undefined)) {
    throw new InputError(`${options.human} holds ratings by models. Name it first, and people's ratings with --human.`);
  }
  const tiers = [{ ...own, name: "Model raters" }, analyseRatings({ ...people, factors: set.factors }, settings)];
  const comparison = compareTiers(set, { ...people, factors: set.factors }, settings);
  const from = (source: Estimate["source"], tier: RatingAnalysis) => tier.estimates.map((row) => ({ ...row, source }));
  const result = {
    ...own,
    ...marks,
    estimates: [...from("synthetic", own), ...from("human", tiers[1]!), ...comparison.estimates],
    warnings: [
      ...tiers.flatMap(({ name, warnings }) => warnings.map((each) => `${name}: ${each}`)),
      ...comparison.warnings,
    ],
    attention: attentionIn([set, people], tiers),
    human_ratings: tiers[1],
  };
  return { result, report: { ...head(result), ...ratingFindings(tiers, result.attention, comparison) } };
}

function attentionIn(sets: RatingSet[], tiers: RatingAnalysis[]): Attention[] {
  const rated = sets.flatMap((set) => set.ratings);
  const texts = new Map(
    rated.map(({ material_id, levels, text = null }) => [material_id, { material_id, levels, text }]),
  );
  return attentionList(
    { factors: sets[0]!.factors, materials: [...texts.values()] },
    tiers.flatMap((tier) => tier.flags),
  );
}

/** Agreement among raters, from a table with a column per rater or a row per rating. */
export async function reliabilityOfFile(
  path: string,
  options: RatingColumns & FileOptions,
): Promise<FileAnalysis<Reliability>> {
  const table = await filesIn(".", options.root).table(path);
  const result = { ...reliability(table, options), ...tableMarks(table) };
  return { result, report: { ...reportHead(path, "Reliability", result), ...reliabilityFindings(result) } };
}
