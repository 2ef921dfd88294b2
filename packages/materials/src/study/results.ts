import {
  type Analysis,
  type Counts,
  counted,
  countStatuses,
  type Estimate,
  groupBy,
  isInputError,
} from "@sondage/core";
import { type AnalysisOptions, analyseRatings, type RatingAnalysis, tierName } from "../analysis/analyse.ts";
import { compareGenerators, compareTiers, type TierComparison } from "../analysis/compare.ts";
import type { Flag } from "../checks/check.ts";
import { checkMaterials, type MaterialChecks } from "../checks/run.ts";
import { conditionOf, type MaterialSet } from "../material.ts";
import { fingerprintOf } from "../people/key.ts";
import type { Rating, RatingSet } from "../rating.ts";
import type { MaterialsPlan } from "./plan.ts";
import type { MaterialsRun } from "./run.ts";

/** A text that needs attention, and every reason why. */
export interface Attention {
  material_id: string;
  condition: string | null;
  text: string | null;
  reasons: string[];
}

/** One tier's analysis. Its estimates and warnings are with the study's. */
export type TierResults = Omit<RatingAnalysis, keyof Analysis>;

export interface MaterialsResults extends Analysis {
  counts: Counts;
  attention: Attention[];
  checks: MaterialChecks;
  model_ratings: TierResults | null;
  human_ratings: TierResults | null;
  tiers: TierComparison["per_text"];
  /** With several writing models: how many of each one's texts need attention. Their margins are among the estimates. */
  generators: { generator: string; n_texts: number; n_attention: number }[];
}

export function attentionList({ factors, materials }: MaterialSet, flags: readonly Flag[]): Attention[] {
  const byText = groupBy(flags, (flag) => flag.material_id);
  return materials.flatMap(({ material_id, levels, text }) => {
    const reasons = byText.get(material_id)?.map((flag) => flag.reason);
    return reasons ? [{ material_id, condition: levels && conditionOf(levels, factors), text, reasons }] : [];
  });
}

/** All three tiers of a run, finished or not. */
export function analyseMaterials(plan: MaterialsPlan, run: MaterialsRun): MaterialsResults {
  const { spec, factors } = plan;
  const set = { factors, materials: run.materials };
  const options = { targets: spec.targets, minMargin: spec.min_margin, equivalenceBound: spec.equivalence_bound };
  const warnings = [...plan.warnings, ...selectionWarnings(plan, run)];
  if (plan.human?.simulated) warnings.push("The ratings that stand for people's are simulated. No person gave them.");
  const synthetic: RatingSet = { factors, scale: spec.scale, ratings: run.ratings, warnings: [] };
  const human = plan.human && ofTheseTexts(plan.human, set, warnings);
  const byModels = analyseTier(synthetic, options, warnings);
  const byPeople = human && analyseTier(human, options, warnings);
  const tiers = byModels && byPeople && compareTiers(synthetic, human, options);

  const checks = checkMaterials(set, spec.checks);
  const attention = attentionList(set, [...checks.flags, ...(byModels?.flags ?? []), ...(byPeople?.flags ?? [])]);
  const from = (source: Estimate["source"], rows: Estimate[] = []) => rows.map((row) => ({ ...row, source }));
  const written = [...run.materials, ...run.retired].flatMap((each) => each.provenance ?? []);
  const rated = [...run.ratings, ...run.screening].map((each) => ({ status: each.status! }));
  return {
    counts: countStatuses([...written, ...rated]),
    estimates: [
      ...from("synthetic", byModels?.estimates),
      ...from("synthetic", byModels ? compareGenerators(set, synthetic, options) : []),
      ...from("human", byPeople?.estimates),
      ...(tiers?.estimates ?? []),
    ],
    warnings: [...warnings, ...(tiers?.warnings ?? [])],
    attention,
    checks,
    model_ratings: byModels && withoutShared(byModels),
    human_ratings: byPeople && withoutShared(byPeople),
    tiers: tiers?.per_text ?? [],
    generators: generatorCounts(set, attention),
  };
}

function withoutShared({ estimates: _, warnings: __, ...own }: RatingAnalysis): TierResults {
  return own;
}

function analyseTier(set: RatingSet, options: AnalysisOptions, warnings: string[]): RatingAnalysis | null {
  if (!set.ratings.some((each) => each.rating !== null)) return null;
  const name = tierName(set);
  try {
    const analysis = analyseRatings(set, options);
    warnings.push(...analysis.warnings.map((warning) => `${name}: ${warning}`));
    return analysis;
  } catch (error) {
    // The targets were checked against the design, so here one has no rated text. The other tiers still stand.
    if (!isInputError(error)) throw error;
    warnings.push(`${name}: the ratings are not analysed, because they do not cover a target. ${error.message}`);
    return null;
  }
}

/** A text may have been replaced or reworded since people rated it, and their ratings then say nothing about it. */
function ofTheseTexts(human: RatingSet, set: MaterialSet, warnings: string[]): RatingSet {
  const current = new Map(set.materials.map((each) => [each.material_id, each]));
  const ratings = human.ratings.flatMap((rating): Rating[] => {
    const { text, levels } = current.get(rating.material_id) ?? {};
    const same = text && (rating.text === undefined || fingerprintOf(rating.text) === fingerprintOf(text));
    return same && levels ? [{ ...rating, levels }] : [];
  });
  const stale = human.ratings.length - ratings.length;
  if (stale > 0)
    warnings.push(`People: left out ${counted(stale, "rating")} of texts that are not, or no longer, in the set.`);
  return { ...human, ratings };
}

function selectionWarnings({ spec }: MaterialsPlan, { ratings, screening }: MaterialsRun): string[] {
  if (spec.keep === undefined) return [];
  if (screening.length === 0) return ["No texts have been chosen yet, so the figures are for all of them."];
  const keyOf = (each: Rating): string => JSON.stringify([each.material_id, each.rater, each.dimension]);
  const earlier = new Map(screening.map((each) => [keyOf(each), each.rating]));
  if (ratings.some((each) => each.rating !== earlier.get(keyOf(each)))) return [];
  return [
    "The fresh ratings repeat those by which the texts were chosen, so they confirm nothing and the margins are too " +
      "high. Raise the temperature, or have people rate the texts.",
  ];
}

function generatorCounts(set: MaterialSet, attention: Attention[]): MaterialsResults["generators"] {
  const flagged = new Set(attention.map((each) => each.material_id));
  const generators = [...groupBy(set.materials, (each) => each.provenance?.generator ?? "")];
  if (generators.length < 2) return [];
  return generators.map(([generator, own]) => ({
    generator,
    n_texts: own.length,
    n_attention: own.filter((each) => flagged.has(each.material_id)).length,
  }));
}
