import { groupBy, modelName, range } from "@sondage/core";
import { blendScales } from "../blend.ts";
import type { Response } from "../response.ts";

/**
 * Each valid answer's weight, as in a summary. The models are blended within each arm, so that one which refuses more
 * in one arm does not pass its own leanings off as an effect.
 */
export function answerWeights(rows: readonly Response[]): Float64Array {
  const weights = Float64Array.from(rows, (row) => row.weight);
  if (rows.every((row) => row.model_weight === undefined)) return weights;
  for (const arm of groupBy(range(rows.length), (index) => rows[index]!.assignment?.arm).values()) {
    const models = [...groupBy(arm, (index) => modelName(rows[index]!)).values()];
    const scales = blendScales(
      models.map((own) => own.map((index) => rows[index]!.model_weight).find(Boolean) ?? null),
      models.map((own) => own.reduce((sum, index) => sum + weights[index]!, 0)),
    );
    for (const [model, own] of models.entries()) for (const index of own) weights[index]! *= scales[model]!;
  }
  return weights;
}

/** The blended models that have no valid answer at some level where another has. They could only confound it. */
export function oneSidedModels(rows: readonly Response[], factors: readonly string[]): string[] {
  const blended = rows.filter((row) => row.model_weight !== undefined);
  const levelsIn = (own: readonly Response[]) =>
    factors.reduce((sum, factor) => sum + new Set(own.map((row) => row.assignment?.[factor])).size, 0);
  const all = levelsIn(blended);
  const models = [...groupBy(blended, modelName)];
  const lacking = models.filter(([, own]) => levelsIn(own) < all).map(([name]) => name);
  return lacking.length < models.length ? lacking : [];
}
