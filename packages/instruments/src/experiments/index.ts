export * from "./effects.ts";
export * from "./pricing.ts";
export type { PriceCurve } from "./pricing-method.ts";
