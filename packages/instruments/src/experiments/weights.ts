import { groupBy, range } from "@sondage/core";
import { codesOf } from "../codes.ts";
import type { SurveyAnswers, ValidAnswer } from "../summary/answers.ts";
import { blendFactors } from "../summary/domain.ts";

/**
 * Each answer's weight, as in a summary, and its independent unit. The models are blended within each arm, so that one
 * which refuses more in one arm does not pass its own leanings off as an effect.
 */
export function sampleOf(
  valid: readonly ValidAnswer[],
  answers: SurveyAnswers,
): { weights: Float64Array; clusters: Int32Array } {
  const weights = Float64Array.from(valid, ({ persona }) => answers.personas[persona]!.weight);
  for (const arm of groupBy(range(valid.length), (index) => valid[index]!.assignment?.arm).values()) {
    const factors = blendFactors(
      arm.map((index) => valid[index]!),
      answers,
    );
    for (const index of arm) weights[index]! *= factors[valid[index]!.model]!;
  }
  return { weights, clusters: codesOf(valid, ({ persona }) => answers.design.clusters[persona]) };
}

/** The blended models that have no valid answer at some level where another has. They could only confound it. */
export function oneSidedModels(
  valid: readonly ValidAnswer[],
  factors: readonly [string, unknown][],
  { models }: SurveyAnswers,
): number[] {
  const blended = valid.filter(({ model }) => models[model]!.weight !== null);
  const levelsIn = (own: readonly ValidAnswer[]) =>
    factors.reduce((sum, [factor]) => sum + new Set(own.map(({ assignment }) => assignment?.[factor])).size, 0);
  const all = levelsIn(blended);
  const byModel = [...groupBy(blended, ({ model }) => model)];
  const lacking = byModel.filter(([, own]) => levelsIn(own) < all).map(([model]) => model);
  return lacking.length < byModel.length ? lacking : [];
}
