import { type Estimate, groupBy } from "@sondage/core";
import { tInterval } from "@sondage/stats";
import { mean } from "simple-statistics";
import type { Flag } from "../checks/check.ts";
import type { Levels } from "../material.ts";
import { cohensD, largestBy, rounded } from "../numbers.ts";
import { type DimensionModel, difference, estimateFields, hasLevels } from "./dimension-model.ts";
import type { Target } from "./targets.ts";

export interface Recovery {
  factor: string;
  condition: string;
  dimension: string;
  mean_target: number | null;
  /** The highest of the levels that are not meant to raise this dimension. */
  nearest: string | null;
  nearest_mean: number | null;
  margin: number | null;
  ci_low: number | null;
  ci_high: number | null;
  /** The margin over the SD of single ratings, pooled over these two levels only. */
  margin_d: number | null;
  is_highest: boolean;
  /** `recovered`: the whole interval is above the minimum margin. `not_recovered`: it is all below. */
  verdict: "recovered" | "inconclusive" | "not_recovered";
}

/**
 * The margin of a target over its nearest rival, among the texts at the levels `within`.
 *
 * Which rival is nearest is itself uncertain. The lower bound is therefore the lowest against any rival, and the upper
 * bound is Bonferroni-adjusted for having picked the smallest of several margins.
 */
export function marginOf(model: DimensionModel, target: Target, within: Levels = {}) {
  const contrasts = target.rivals.flatMap((rival) => {
    const found = model.contrast(difference({ ...target.group.levels, ...within }, { ...rival.levels, ...within }));
    return found ? [{ rival, found }] : [];
  });
  if (contrasts.length === 0) return null;
  const { rival, found } = largestBy(contrasts, (each) => -each.found.estimate);
  const lowest = (end: "ci_low" | "ci_high", level: number): number | null => {
    const ends = contrasts.map(({ found }) => tInterval(found.estimate, found.std_error, found.df, level)[end]);
    return ends.includes(null) || ends.length < target.rivals.length ? null : Math.min(...(ends as number[]));
  };
  const estimate: Estimate = {
    quantity: "margin",
    term: target.dimension,
    level: target.group.label,
    group: null,
    reference: rival.label,
    ...estimateFields(found, false),
    ci_low: lowest("ci_low", 0.95),
    ci_high: lowest("ci_high", 1 - 0.05 / contrasts.length),
  };
  return { rival, estimate };
}

export function recoveryOf(model: DimensionModel, target: Target, minMargin: number) {
  const { rival, estimate } = marginOf(model, target) ?? {};
  const { estimate: margin = null, ci_low = null, ci_high = null } = estimate ?? {};
  const meanAt = (levels?: Levels): number | null => (levels && model.contrast([[1, levels]])?.estimate) ?? null;
  const recovered = ci_low !== null && ci_low > minMargin;
  const refuted = ci_high !== null && ci_high < minMargin;
  const recovery: Recovery = {
    factor: target.factor,
    condition: target.group.label,
    dimension: target.dimension,
    mean_target: meanAt(target.group.levels),
    nearest: rival?.label ?? null,
    nearest_mean: meanAt(rival?.levels),
    margin,
    ci_low,
    ci_high,
    margin_d: rival ? cohensD(margin!, model.summary(target.group.levels), model.summary(rival.levels)) : null,
    is_highest: margin !== null && margin > 1e-10,
    verdict: recovered ? "recovered" : refuted ? "not_recovered" : "inconclusive",
  };
  return { recovery, estimate, flags: margin !== null && margin > minMargin ? strays(model, target, recovery) : [] };
}

/** Texts that were rated nearer to the other side of the manipulation than to their own. Each reason lacks its subject, the raters. */
function strays(model: DimensionModel, target: Target, recovery: Recovery): Flag[] {
  const [high, low] = [recovery.mean_target!, recovery.nearest_mean!];
  return [...groupBy(model.ratings, (each) => each.material_id)].flatMap(([material_id, own]) => {
    const score = mean(own.map((each) => each.rating!));
    const { levels } = own[0]!;
    const weak = hasLevels(levels, target.group.levels) && score < (high + low) / 2;
    const strong = target.rivals.some((rival) => hasLevels(levels, rival.levels)) && score > (high + low) / 2;
    if (!weak && !strong) return [];
    const [other, otherMean] = weak ? [recovery.nearest, low] : [recovery.condition, high];
    const reason = `put it at ${rounded(score)} on ${target.dimension}, more like the "${other}" texts (${rounded(otherMean)}) than its own.`;
    return [{ material_id, reason }];
  });
}
