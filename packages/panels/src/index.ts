export { isWeightLike } from "./bookkeeping.ts";
export * from "./build.ts";
export { type Composition, type CompositionRow, panelComposition } from "./composition.ts";
export * from "./frame.ts";
export { type AudienceOptions, panelFromAudience, WRITTEN_FIELDS } from "./from-audience.ts";
export * from "./from-data.ts";
export * from "./from-margins.ts";
export * from "./from-personas.ts";
export type { RowsOptions } from "./from-rows.ts";
export * from "./prompts.ts";
export * from "./rake.ts";
export * from "./redescribe.ts";
export {
  type Margins,
  overridesSchema,
  type PanelSpec,
  type PreparedPersona,
  panelSchema,
  preparedSchema,
} from "./schema.ts";
export * from "./us-adults/panel.ts";
export { beforeVariants, type VariantOptions, withVariants } from "./variants.ts";
