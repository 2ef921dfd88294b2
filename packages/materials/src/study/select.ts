import { groupBy } from "@sondage/core";
import { mean, sum } from "simple-statistics";
import { hasLevels } from "../analysis/dimension-model.ts";
import type { Target } from "../analysis/targets.ts";
import { conditionOf, isLabelledText, type LabelledText, type MaterialSet } from "../material.ts";
import type { Rating } from "../rating.ts";

/**
 * The `keep` texts of each cell that are highest on their own targets and lowest on their rivals'. Flagged texts come
 * last. These ratings now flatter the chosen texts, which must be judged on fresh ones.
 */
export function bestTexts(
  set: MaterialSet,
  ratings: readonly Rating[],
  targets: readonly Target[],
  { keep, flagged }: { keep: number; flagged: ReadonlySet<string> },
): MaterialSet {
  const byText = groupBy(
    ratings.filter((each) => each.rating !== null),
    (each) => each.material_id,
  );
  const scoreOf = ({ material_id, levels }: LabelledText): number => {
    const parts = targets.map(({ dimension, group, rivals }) => {
      const own = (byText.get(material_id) ?? []).filter((each) => each.dimension === dimension);
      if (own.length === 0) return Number.NaN;
      const sign = hasLevels(levels, group.levels)
        ? 1
        : -Number(rivals.some((rival) => hasLevels(levels, rival.levels)));
      return sign * mean(own.map((each) => each.rating!));
    });
    return parts.some(Number.isNaN) ? -Number.MAX_VALUE : sum(parts);
  };
  const ranked = set.materials
    .filter(isLabelledText)
    .map((text) => ({ text, flagged: Number(flagged.has(text.material_id)), score: scoreOf(text) }))
    .sort((a, b) => a.flagged - b.flagged || b.score - a.score);
  const cells = groupBy(ranked, ({ text }) => conditionOf(text.levels, set.factors));
  const kept = new Set([...cells.values()].flatMap((own) => own.slice(0, keep).map(({ text }) => text.material_id)));
  // A cell with no text at all keeps its empty rows, so that the checks still see the gap.
  const stays = ({ material_id, levels }: MaterialSet["materials"][number]): boolean =>
    kept.has(material_id) || (levels !== null && !cells.has(conditionOf(levels, set.factors)));
  return { factors: set.factors, materials: set.materials.filter(stays) };
}
