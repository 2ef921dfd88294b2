import { asTable, checked, type Data, InputError, textSchema, within } from "@sondage/core";
import { z } from "zod";
import { groupingsOf, resolveTargets, targetsSchema } from "../analysis/targets.ts";
import { checkSettingsSchema } from "../checks/check.ts";
import { chosenChecks } from "../checks/run.ts";
import { type Design, excludeSchema, factorialDesign, factorsSchema } from "../design.ts";
import { generationSchema, reviewGeneration } from "../generate.ts";
import { type MaterialSet, readMaterials } from "../material.ts";
import { ratersPerModel, ratersSchema } from "../rate.ts";
import type { RatingSet } from "../rating.ts";
import { readRatings, recordedScale } from "../read-ratings.ts";
import { rubricShape } from "../rubric.ts";

/** A table of texts, and which of its columns hold what. */
const textsFileSchema = z.strictObject({
  file: textSchema.describe("A table with a row for each text."),
  condition: z
    .union([textSchema, z.array(textSchema).min(1)])
    .optional()
    .describe("The column of condition labels, or a column for each factor. Default: condition."),
  text: textSchema.optional().describe("The column of texts. Default: text."),
  id: textSchema.optional().describe("The column of ids. Default: material_id or id, or else the row's number."),
});

/** The keys of a materials study. */
export const materialsShape = {
  factors: factorsSchema.optional(),
  exclude: excludeSchema.default([]),
  generate: generationSchema.optional().describe("How the texts are written."),
  texts: z
    .union([textSchema, textsFileSchema])
    .optional()
    .describe("Your own texts, in place of factors and generate."),
  checks: checkSettingsSchema.prefault({}).describe("Limits and terms for the local checks."),
  repair: z.int().min(0).max(5).default(0).describe("How many times a text that a check flags is written again."),
  dimensions: rubricShape.dimensions.optional(),
  scale: rubricShape.scale,
  raters: ratersSchema.prefault({}).describe("The model raters."),
  targets: targetsSchema.default({}),
  keep: z
    .int()
    .min(1)
    .optional()
    .describe("Keep this many of the best-rated texts per condition, and rate them afresh."),
  min_margin: z.number().min(0).optional().describe("The least margin that counts. Default: a twelfth of the scale."),
  equivalence_bound: z.number().positive().optional().describe("The largest negligible difference. Default: the same."),
  human_ratings: textSchema.optional().describe("People's ratings, as `sondage materials import` writes them."),
};

const specSchema = z.object(materialsShape);

export type MaterialsSpec = z.input<typeof specSchema>;

/** A study that has been checked, with all its inputs read. It is plain JSON. */
export interface MaterialsPlan {
  spec: z.output<typeof specSchema>;
  factors: string[];
  /** Where the texts come from. */
  origin: { design: Design } | { supplied: MaterialSet };
  human: RatingSet | null;
  warnings: string[];
}

export interface PlanInputs {
  /** The tables that `texts` and `human_ratings` name. */
  texts?: Data;
  humanRatings?: Data;
}

const refusal = (key: string, message: string) => new InputError(message, { path: [key] });

/** Finds every fault that can be found before a call is paid for. */
export function planMaterials(given: MaterialsSpec, inputs: PlanInputs = {}): MaterialsPlan {
  const spec = checked(specSchema, given, "The study");
  const origin = originOf(spec, inputs.texts);
  const { factors } = "design" in origin ? origin.design : origin.supplied;
  const cells = "design" in origin ? origin.design.rows : origin.supplied.materials;
  const warnings =
    "design" in origin ? within(["generate"], () => reviewGeneration(origin.design, spec.generate!)) : [];
  within(["checks"], () => chosenChecks(spec.checks.skip));

  const groupings = groupingsOf(cells, factors);
  const targets = resolveTargets(spec.targets, groupings, Object.keys(spec.dimensions ?? {}));
  if (spec.keep !== undefined && (targets.length === 0 || ratersPerModel(spec.raters) === 0)) {
    throw refusal("keep", "Texts are chosen by their ratings on the targets, so this needs targets and model raters.");
  }
  const { humanRatings } = inputs;
  const human = humanRatings ? within(["human_ratings"], () => readHuman(humanRatings, spec, factors)) : null;
  return { spec, factors, origin, human, warnings };
}

function originOf(spec: MaterialsPlan["spec"], texts: Data | undefined): MaterialsPlan["origin"] {
  if (texts === undefined) {
    if (spec.factors && spec.generate) return { design: factorialDesign(spec.factors, spec.exclude) };
    throw refusal(
      spec.factors ? "generate" : "factors",
      "Give both factors and generate, or name your own texts with texts.",
    );
  }
  const generating = { generate: spec.generate, factors: spec.factors, exclude: spec.exclude[0], repair: spec.repair };
  const [needless] = Object.entries(generating).find(([, value]) => value) ?? [];
  if (needless) {
    throw refusal(
      needless,
      `"${needless}" is for generated texts. With your own, name the factors' columns in texts.condition.`,
    );
  }
  const supplied = within(["texts"], () => readMaterials(texts, typeof spec.texts === "object" ? spec.texts : {}));
  return { supplied };
}

function readHuman(data: Data, spec: MaterialsPlan["spec"], factors: string[]): RatingSet {
  const human = readRatings(data, { condition: factors, scale: recordedScale(asTable(data)) ?? spec.scale });
  if (human.ratings.some((each) => each.rater_model !== undefined)) {
    throw new InputError("These ratings are by models. Name the file that holds people's ratings.");
  }
  return human;
}

export function materialsModels({ spec }: MaterialsPlan): string[] {
  return [...new Set([...(spec.generate?.models ?? []), ...(spec.raters.models ?? [])])];
}

/** The most calls that the study makes if every first reply is usable. */
export function maxMaterialsCalls({ spec, origin }: MaterialsPlan): number {
  const perRow = (spec.generate?.versions ?? 0) * (spec.generate?.models?.length ?? 1);
  const written = "design" in origin ? origin.design.rows.length * perRow : 0;
  const texts = "design" in origin ? written : origin.supplied.materials.length;
  const raters = spec.dimensions ? ratersPerModel(spec.raters) * (spec.raters.models?.length ?? 1) : 0;
  return written * (1 + spec.repair) + texts * raters * (spec.keep === undefined ? 1 : 2);
}
