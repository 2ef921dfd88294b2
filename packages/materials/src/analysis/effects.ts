import type { Estimate } from "@sondage/core";
import { pairsOf } from "../numbers.ts";
import { type DimensionModel, difference, estimateFields, type Term } from "./dimension-model.ts";
import type { Grouping } from "./targets.ts";

/** With more levels than this, each is compared with the first and not with every other. */
const MOST_PAIRED = 8;

export interface ConditionMean {
  factor: string;
  condition: string;
  dimension: string;
  mean: number | null;
  ci_low: number | null;
  ci_high: number | null;
  n_materials: number;
  n_ratings: number;
}

/** Two factors may share a label such as `high`, so an estimate's level then names its factor. */
export function levelNamer(groupings: Grouping[]): (factor: string, label: string) => string {
  const labels = groupings.flatMap(({ groups }) => groups.map((group) => group.label));
  return new Set(labels).size === labels.length ? (_, label) => label : (factor, label) => `${factor}=${label}`;
}

/** The means of every level and cell, the contrasts within each factor, and the two-way interactions. */
export function effectsOf(
  model: DimensionModel,
  groupings: Grouping[],
): { estimates: Estimate[]; means: ConditionMean[] } {
  const { dimension } = model;
  const name = levelNamer(groupings);
  const estimates: Estimate[] = [];
  const add = (quantity: string, level: string, terms: Term[], reference?: string): Estimate | undefined => {
    const found = model.contrast(terms);
    if (!found) return undefined;
    const fields = estimateFields(found, reference !== undefined);
    estimates.push({ quantity, term: dimension, level, group: null, ...fields, ...(reference && { reference }) });
    return estimates.at(-1);
  };

  const means = groupings.flatMap(({ factor, groups }) =>
    groups.map(({ label, levels }): ConditionMean => {
      const {
        estimate = null,
        ci_low = null,
        ci_high = null,
        n = 0,
      } = add("mean", name(factor, label), [[1, levels]]) ?? {};
      const n_ratings = model.summary(levels).n;
      return { factor, condition: label, dimension, mean: estimate, ci_low, ci_high, n_materials: n, n_ratings };
    }),
  );
  const factors = groupings.length > 1 ? groupings.slice(0, -1) : groupings;
  for (const grouping of groupings) {
    const { factor, groups } = grouping;
    const everyPair = factors.includes(grouping) && groups.length <= MOST_PAIRED;
    for (const [base, other] of everyPair ? pairsOf(groups) : againstFirst(groups)) {
      add("contrast", name(factor, other.label), difference(other.levels, base.levels), name(factor, base.label));
    }
  }
  for (const [first, second] of pairsOf(factors)) {
    for (const [a0, a1] of againstFirst(first.groups)) {
      for (const [b0, b1] of againstFirst(second.groups)) {
        const terms = [
          ...difference({ ...a1.levels, ...b1.levels }, { ...a0.levels, ...b1.levels }),
          ...difference({ ...a0.levels, ...b0.levels }, { ...a1.levels, ...b0.levels }),
        ];
        const label = (a: typeof a0, b: typeof b0) =>
          `${name(first.factor, a.label)} × ${name(second.factor, b.label)}`;
        add("interaction", label(a1, b1), terms, label(a0, b0));
      }
    }
  }
  return { estimates, means };
}

function againstFirst<T>([first, ...rest]: T[]): [T, T][] {
  return rest.map((other) => [first!, other]);
}
