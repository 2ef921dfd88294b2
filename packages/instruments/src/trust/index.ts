export { type CorrectedTable, type CorrectOptions, correct } from "./correction/correct-table.ts";
export type { Gain } from "./correction/corrected-rows.ts";
export * from "./power.ts";
