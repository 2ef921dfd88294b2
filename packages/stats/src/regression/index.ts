export * from "./contrasts.ts";
export type { Covariate, Factor, Term } from "./design.ts";
export { gatherRows, type RowGroups, rowsInGroup } from "./groups.ts";
export { type Regression, type RegressionInput, regress, type StandardErrors } from "./regress.ts";
