export { type AnalysisOptions, analyseRatings, type RatingAnalysis } from "./analysis/analyse.ts";
export { compareGenerators, compareTiers, type TierComparison } from "./analysis/compare.ts";
export type { ConditionMean } from "./analysis/effects.ts";
export type { OffTarget } from "./analysis/off-target.ts";
export type { Recovery } from "./analysis/recovery.ts";
export type { Targets } from "./analysis/targets.ts";
export {
  type CheckInput,
  type CheckSettings,
  checkSettingsSchema,
  type Finding,
  type Flag,
  type TextCheck,
} from "./checks/check.ts";
export { type CheckResult, checkMaterials, type MaterialChecks, registerTextCheck } from "./checks/run.ts";
export { type Design, type DesignRow, factorialDesign, replicateDesign, shuffleDesign } from "./design.ts";
export { type Generation, generateMaterials, type Revision, regenerateMaterials } from "./generate.ts";
export {
  conditionOf,
  isLabelledText,
  type LabelledText,
  type Levels,
  type Material,
  type MaterialColumns,
  type MaterialSet,
  materialRows,
  type Provenance,
  readMaterials,
} from "./material.ts";
export * from "./people/import.ts";
export * from "./people/sample.ts";
export * from "./people/sheets.ts";
export * from "./prompts.ts";
export { type RateOptions, type RatingTask, rateMaterials, ratersPerModel } from "./rate.ts";
export * from "./rating.ts";
export { type RatingTableOptions, readRatings } from "./read-ratings.ts";
export type { Scale } from "./rubric.ts";
export * from "./study/plan.ts";
export * from "./study/results.ts";
export * from "./study/run.ts";
