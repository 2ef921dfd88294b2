/**
 * What an answer of each model counts for, beside its persona's weight. `totals` are the summed weights of the models'
 * valid answers. In a blend those together count for the model's weight, so one that often fails keeps its part, and
 * one that always fails is left out and not taken for zeros. A weight of `null` marks a model outside any blend.
 */
export function blendScales(weights: readonly (number | null)[], totals: readonly number[]): number[] {
  const blended = weights.flatMap((weight, model) => (weight && totals[model] ? { weight, total: totals[model] } : []));
  const whole = blended.reduce((sum, each) => sum + each.weight, 0);
  const size = Math.max(0, ...blended.map((each) => each.total));
  return weights.map((weight, model) => (weight && totals[model] ? (weight / whole) * (size / totals[model]) : 1));
}
