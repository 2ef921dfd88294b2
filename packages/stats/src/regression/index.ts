export * from "./contrasts.ts";
export { type Covariate, crossed, type Factor, type Term } from "./design.ts";
export { countCodes, gatherRows, hasMissing, type RowGroups, rowsInGroup } from "./groups.ts";
export { conditionalLogit, type Logit, type LogitInput } from "./logit.ts";
export { type Regression, type RegressionInput, regress, type StandardErrors } from "./regress.ts";
