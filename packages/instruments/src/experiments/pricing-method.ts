import type { Estimate } from "@sondage/core";
import type { SampleDesign } from "@sondage/stats";
import type { Answer } from "../response.ts";

export interface PriceCurve {
  name: string;
  points: { price: number; share: number }[];
}

/** A set is one interview's valid answers to all of an item's parts, in order. A design has a row for each set. */
export interface PricingMethod {
  isConsistent(set: Answer[]): boolean;
  estimates(sets: Answer[][], design: SampleDesign): Omit<Estimate, "term" | "group">[];
  curves(sets: Answer[][], design: SampleDesign): PriceCurve[];
}
