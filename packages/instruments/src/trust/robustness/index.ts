export * from "./compare-setups.ts";
export type { Stability } from "./conclusions.ts";
export * from "./rank-setups.ts";
export * from "./variations.ts";
