export * from "./distributions.ts";
export * from "./interval.ts";
export * from "./survey/design.ts";
export * from "./survey/estimates.ts";
export { type Linearised, type Rows, weightedMean, weightedRatio, weightedShares } from "./survey/linearise.ts";
