import { type EquivalenceVerdict, equivalenceTest, tPValue, unitsForEquivalence } from "@sondage/stats";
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

/** The pairs of a factor's levels, neither of which is meant to raise this dimension. */
function pairsOn(model: DimensionModel, groupings: Grouping[], targets: Target[]) {
  const aimed = targets.filter((target) => target.dimension === model.dimension);
  // A target on a cell moves each of its factors' means, so then only cells can be compared.
  const onCells = groupings.length > 1 && aimed.some((target) => target.factor === groupings.at(-1)!.factor);
  const compared = groupings.length === 1 ? groupings : onCells ? groupings.slice(-1) : groupings.slice(0, -1);
  return compared.flatMap(({ factor, groups }) => {
    const untargeted = groups.filter((group) => !aimed.some((target) => target.group === group));
    return pairsOf(untargeted).map(([a, b]) => ({ model, factor, a, b }));
  });
}

/**
 * An equivalence test for each pair of levels that should not differ. One `different` condemns the whole set, so that
 * verdict is Bonferroni-adjusted. The set passes only if every pair is `equivalent`, which needs no adjustment.
 */
export function offTargetTests(
  models: DimensionModel[],
  groupings: Grouping[],
  targets: Target[],
  bound: number,
): OffTarget[] {
  const pairs = models.flatMap((model) => pairsOn(model, groupings, targets));
  const alpha = 0.05 / pairs.length;
  return pairs.map(({ model, factor, a, b }) => {
    const found = model.contrast(difference(a.levels, b.levels));
    const test = found && equivalenceTest(found, bound);
    const mayBeChance =
      found && test?.verdict === "different" && tPValue(found.estimate / found.std_error, found.df) >= alpha;
    return {
      factor,
      dimension: model.dimension,
      condition_1: a.label,
      condition_2: b.label,
      difference: test?.estimate ?? null,
      ci90_low: test?.ci_low ?? null,
      ci90_high: test?.ci_high ?? null,
      bound,
      p_value: test?.p_value ?? null,
      verdict: test && !mayBeChance ? test.verdict : "inconclusive",
      texts_needed: found && textsNeeded(found, bound, alpha),
    };
  });
}

function textsNeeded(found: Contrast, bound: number, alpha: number): number | null {
  const { estimate, std_error, rater_variance: floor, n_units } = found;
  const sd = Math.sqrt(((std_error ** 2 - floor) * n_units) / 4);
  const size = Math.abs(estimate);
  const toBeEquivalent = size < bound ? unitsForEquivalence(sd, bound - size, { floor }) : null;
  // Clearing one edge with 80% power takes what staying inside two takes with 60%.
  const toBeDifferent = unitsForEquivalence(sd, size, { floor, alpha: alpha / 2, power: 0.6 });
  const needed = [toBeEquivalent, toBeDifferent].filter((count) => count !== null);
  return needed.length > 0 ? Math.min(...needed) : null;
}
