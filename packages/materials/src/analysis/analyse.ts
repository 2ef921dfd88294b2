import { type Analysis, checked, counted, type Estimate, groupBy } from "@sondage/core";
import { type RatingCounts, type RatingModel, reliabilityOf } from "@sondage/stats";
import { z } from "zod";
import type { Flag } from "../checks/check.ts";
import { quotedList, rounded } from "../numbers.ts";
import type { RatingSet } from "../rating.ts";
import type { Scale } from "../rubric.ts";
import { type DimensionModel, fitDimension, type RaterScope } from "./dimension-model.ts";
import { type ConditionMean, effectsOf, levelNamer } from "./effects.ts";
import { type OffTarget, offTargetTests } from "./off-target.ts";
import { type Recovery, recoveryOf } from "./recovery.ts";
import { groupingsOf, resolveTargets, targetsSchema } from "./targets.ts";

const FEW_TEXTS = 20;

const optionsSchema = z.strictObject({
  targets: targetsSchema.default({}),
  /** In scale points. This and the bound are by default a twelfth of the scale's range: 0.5 on a scale of 1 to 7. */
  minMargin: z.number().min(0).optional(),
  equivalenceBound: z.number().positive().optional(),
  /** `fixed` draws conclusions about these raters only. */
  raters: z.enum(["random", "fixed"]).default("random"),
});

export type AnalysisOptions = z.input<typeof optionsSchema>;

export interface RatingAnalysis extends Analysis {
  /** Who rated, as a report should call them. */
  name: string;
  scale: Scale;
  min_margin: number;
  equivalence_bound: number;
  /** `random` if every interval allows for other raters like these. */
  raters: RaterScope;
  /** The models behind the raters; none for people. */
  models: string[];
  by_condition: ConditionMean[];
  recovery: Recovery[];
  off_target: OffTarget[];
  variance_components: ({ dimension: string; raters: RaterScope } & RatingModel["components"])[];
  counts: RatingCounts[];
  /** Texts whose ratings sit with the wrong condition. */
  flags: Flag[];
}

/** A model for each dimension, and the targets as levels of the design. */
export function prepare(set: RatingSet, given: AnalysisOptions) {
  const options = checked(optionsSchema, given, "The analysis");
  const groupings = groupingsOf(set.ratings, set.factors);
  const dimensions = [...groupBy(set.ratings, (each) => each.dimension)];
  const models = new Map(dimensions.map(([name, own]) => [name, fitDimension(name, own, set.factors, options.raters)]));
  return { options, groupings, models, targets: resolveTargets(options.targets, groupings, [...models.keys()]) };
}

/** The one analysis for model and human ratings: do the conditions differ where they should, and only there? */
export function analyseRatings(set: RatingSet, given: AnalysisOptions = {}): RatingAnalysis {
  const { options, groupings, models, targets } = prepare(set, given);
  const negligible = (set.scale[1] - set.scale[0]) / 12;
  const { minMargin = negligible, equivalenceBound = negligible } = options;
  const fitted = [...models.values()];
  const effects = fitted.map((model) => effectsOf(model, groupings));
  const recoveries = targets.map((target) => recoveryOf(models.get(target.dimension)!, target, minMargin));
  const name = levelNamer(groupings);
  const margins = recoveries.flatMap(({ estimate, recovery: { factor, condition, nearest } }) =>
    estimate ? [{ ...estimate, level: name(factor, condition), reference: name(factor, nearest!) }] : [],
  );
  const agreement = reliabilityOf(
    set.ratings.map(({ dimension, material_id, rater, rating }) => ({
      dimension,
      unit: material_id,
      rater,
      value: rating,
    })),
  );
  const raterModels = [...new Set(set.ratings.flatMap((each) => each.rater_model ?? []))];
  const shared = raterModels.length > 0 && new Set(set.ratings.map((each) => each.rater)).size > raterModels.length;
  const coefficients = agreement.estimates
    .filter((row) => row.level !== "ratio")
    .map((row) => (shared ? { ...row, method: `${row.method}; raters share a model` } : row));

  const estimates: Estimate[] = [...margins, ...effects.flatMap((each) => each.estimates), ...coefficients];
  const means = effects.flatMap((each) => each.means);
  const raters = fitted.every((model) => model.whole.raters === "random") ? "random" : "fixed";
  return {
    estimates: raterModels.length > 0 ? estimates.map((row) => ({ ...row, source: "synthetic" })) : estimates,
    warnings: [
      ...set.warnings,
      ...raterWarnings(raters === "fixed" && options.raters === "random", raterModels, shared),
      ...dataWarnings(fitted, means),
      ...interactionWarnings(estimates, equivalenceBound),
      ...agreement.warnings,
    ],
    name: tierName(set),
    scale: set.scale,
    min_margin: minMargin,
    equivalence_bound: equivalenceBound,
    raters,
    models: raterModels,
    by_condition: means,
    recovery: recoveries.map((each) => each.recovery),
    // Without targets, nothing says which differences are unwanted.
    off_target: targets.length > 0 ? offTargetTests(fitted, groupings, targets, equivalenceBound) : [],
    variance_components: fitted.map(({ dimension, whole }) => ({
      dimension,
      raters: whole.raters,
      ...whole.components,
    })),
    counts: agreement.counts,
    flags: recoveries
      .flatMap((each) => each.flags)
      .map((flag) => ({ ...flag, reason: `${tierName(set)} ${flag.reason}` })),
  };
}

export function tierName({ ratings, simulated }: RatingSet): string {
  if (ratings.some((each) => each.rater_model !== undefined)) return "Model raters";
  return simulated ? "Simulated people" : "People";
}

function raterWarnings(fixed: boolean, models: string[], shared: boolean): string[] {
  const warnings: string[] = [];
  if (fixed && models.length === 1) {
    warnings.push(
      `All raters are the model "${models[0]}", so they count as fixed: intervals hold for this model only.`,
    );
  } else if (fixed) {
    warnings.push("Too few raters rated the same texts, so they count as fixed: intervals hold for these raters only.");
  }
  if (shared) warnings.push("Raters who share a model agree more than independent ones would.");
  return warnings;
}

function dataWarnings(models: DimensionModel[], means: ConditionMean[]): string[] {
  const warnings: string[] = [];
  const texts = new Set(models.flatMap((model) => model.ratings.map((each) => each.material_id))).size;
  if (texts < FEW_TEXTS)
    warnings.push(`Only ${counted(texts, "text")} had ratings. Under ${FEW_TEXTS}, intervals are rough.`);
  const warn = (applies: (row: ConditionMean) => boolean, message: (labels: string) => string): void => {
    const labels = [...new Set(means.filter(applies).map((row) => row.condition))];
    if (labels.length > 0) warnings.push(message(quotedList(labels)));
  };
  warn(
    (row) => row.n_materials === 0,
    (labels) => `On some dimension there is no usable rating of ${labels}.`,
  );
  warn(
    (row) => row.n_materials === 1,
    (labels) => `One text cannot stand for a condition, so there is no interval for ${labels}.`,
  );
  warn(
    (row) => row.n_materials > 1 && row.ci_low === null,
    (labels) => `On some dimension every text of ${labels} has the same rating, which gives no interval.`,
  );
  return warnings;
}

/** Interactions that matter in size, and are significant after a Bonferroni correction. */
function interactionWarnings(estimates: Estimate[], bound: number): string[] {
  const interactions = estimates.filter((row) => row.quantity === "interaction");
  return interactions
    .filter((row) => (row.p_value ?? 1) < 0.05 / interactions.length && Math.abs(row.estimate!) > bound)
    .map(
      (row) =>
        `The factors interact on ${row.term}: ${row.level} is ${rounded(row.estimate!)} points from the sum of its parts.`,
    );
}
