import { type Linearised, weightedRatio } from "@sondage/stats";
import type { Answer } from "../response.ts";
import type { SurveyAnswers, ValidAnswer } from "./answers.ts";

/**
 * What an answer of each model counts for among these answers, beside its persona's weight. In a blend a model's valid
 * answers together count for its weight, so one that often fails keeps its part, and one that always fails is left out
 * and not taken for zeros.
 */
export function blendFactors(valid: readonly ValidAnswer[], { models, personas }: SurveyAnswers): number[] {
  if (models.every((model) => model.weight === null)) return models.map(() => 1);
  const totals = models.map(() => 0);
  for (const { model, persona } of valid) totals[model]! += personas[persona]!.weight;
  const blended = models.flatMap(({ weight }, model) =>
    weight && totals[model] ? { weight, total: totals[model] } : [],
  );
  const whole = blended.reduce((sum, each) => sum + each.weight, 0);
  const size = Math.max(0, ...blended.map((each) => each.total));
  return models.map(({ weight }, model) => (weight && totals[model] ? (weight / whole) * (size / totals[model]) : 1));
}

const scratch = new WeakMap<SurveyAnswers, { sums: Float64Array; bases: Float64Array }>();

/**
 * Estimates means over some of an item's answers. A persona's replicates and models are added up first, so they never
 * count as more people. `contribution` gives what an answer contributes, or `null` to leave it out, and `base`
 * how much of it counts.
 */
export function meanOver(
  valid: readonly ValidAnswer[],
  answers: SurveyAnswers,
): (
  contribution: (answer: ValidAnswer, index: number) => number | null,
  base?: (answer: Answer) => number,
) => Linearised {
  const { length } = answers.personas;
  if (!scratch.has(answers)) scratch.set(answers, { sums: new Float64Array(length), bases: new Float64Array(length) });
  const { sums, bases } = scratch.get(answers)!;
  const factors = blendFactors(valid, answers);
  // Every measure passes over the same answers, which lie far apart in memory, so what it needs is copied out once.
  const personas = valid.map((each) => each.persona);
  const counts = valid.map((each) => factors[each.model]!);
  const members = [...new Set(personas)];
  return (contribution, base) => {
    for (let i = 0; i < members.length; i++) sums[members[i]!] = bases[members[i]!] = 0;
    for (let i = 0; i < valid.length; i++) {
      const value = contribution(valid[i]!, i);
      if (value === null) continue;
      const count = base ? counts[i]! * base(valid[i]!.answer) : counts[i]!;
      sums[personas[i]!]! += count * value;
      bases[personas[i]!]! += count;
    }
    return weightedRatio(answers.design, sums, bases, members);
  };
}
