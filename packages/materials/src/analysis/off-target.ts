import { type EquivalenceVerdict, equivalenceTest, unitsForEquivalence } from "@sondage/stats";
import { pairsOf } from "../numbers.ts";
import { type Contrast, type DimensionModel, difference } from "./dimension-model.ts";
import type { Grouping, Target } from "./targets.ts";

/** Two levels that should not differ on a dimension. */
export interface OffTarget {
  factor: string;
  dimension: string;
  condition_1: string;
  condition_2: string;
  difference: number | null;
  /** The 90% interval, which two one-sided tests at 5% compare with the bound. */
  ci90_low: number | null;
  ci90_high: number | null;
  bound: number;
  p_value: number | null;
  verdict: EquivalenceVerdict;
  /** Per level, for an 80% chance of a verdict if this is the true difference. `null` if unknown, or out of reach. */
  texts_needed: number | null;
}

/** An equivalence test for each pair of a factor's levels, neither of which is meant to raise this dimension. */
export function offTargetTests(
  model: DimensionModel,
  groupings: Grouping[],
  targets: Target[],
  bound: number,
): OffTarget[] {
  const { dimension } = model;
  const aimed = targets.filter((target) => target.dimension === dimension);
  // A target on a cell moves each of its factors' means, so then only cells can be compared.
  const onCells = groupings.length > 1 && aimed.some((target) => target.factor === groupings.at(-1)!.factor);
  const compared = groupings.length === 1 ? groupings : onCells ? groupings.slice(-1) : groupings.slice(0, -1);
  return compared.flatMap(({ factor, groups }) =>
    pairsOf(groups.filter((group) => !aimed.some((target) => target.group === group))).map(([a, b]) => {
      const found = model.contrast(difference(a.levels, b.levels));
      const test = found && equivalenceTest(found, bound);
      return {
        factor,
        dimension,
        condition_1: a.label,
        condition_2: b.label,
        difference: test?.estimate ?? null,
        ci90_low: test?.ci_low ?? null,
        ci90_high: test?.ci_high ?? null,
        bound,
        p_value: test?.p_value ?? null,
        verdict: test?.verdict ?? "inconclusive",
        texts_needed: found && textsNeeded(found, bound),
      };
    }),
  );
}

function textsNeeded({ estimate, std_error, rater_variance: floor, n_units }: Contrast, bound: number): number | null {
  const sd = Math.sqrt(((std_error ** 2 - floor) * n_units) / 4);
  const size = Math.abs(estimate);
  const toBeEquivalent = size < bound ? unitsForEquivalence(sd, bound - size, { floor }) : null;
  // Clearing one edge with 80% power takes what staying inside two takes with 60%.
  const toBeDifferent = unitsForEquivalence(sd, size, { floor, alpha: 0.025, power: 0.6 });
  const needed = [toBeEquivalent, toBeDifferent].filter((count) => count !== null);
  return needed.length > 0 ? Math.min(...needed) : null;
}
