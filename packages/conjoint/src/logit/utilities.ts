import { type Analysis, type Estimate, range } from "@sondage/core";
import { type Contrast, contrastValue, levelDifference, linearContrasts, scaleContrast } from "@sondage/stats";
import { REFERENCE } from "../data/sample.ts";
import { deltaIntervals } from "../estimate/delta.ts";
import { asProbability } from "../estimate/marginal-means.ts";
import { type ChoiceModel, logitRow } from "./model.ts";

const METHOD = "conditional logit";

/** Each level's utility against its reference, the utility of one unit of price, and that of choosing none. */
export function partWorths(model: ChoiceModel): Analysis {
  const { fit, attributes, price, none } = model;
  const row = (quantity: string, term: string, level: string | null, contrast: Contrast): Estimate => ({
    ...logitRow(model, quantity, term, level),
    ...linearContrasts(fit, [contrast])[0]!,
    method: METHOD,
  });
  const estimates: Estimate[] = attributes.flatMap(({ name, levels, reference }, term) =>
    levels.map((level, code) => ({
      ...(code === reference
        ? { ...logitRow(model, "part_worth", name, level), ...REFERENCE }
        : row("part_worth", name, level, levelDifference(term, code, reference))),
      reference: levels[reference]!,
    })),
  );
  if (price) estimates.push(row("price_slope", price.name, null, price.slope));
  if (none) estimates.push(row("none_utility", "none", null, none));

  const lost = [...new Set(estimates.filter(({ estimate }) => estimate === null).map(({ term }) => term))];
  const reason = fit.separated
    ? "some choices follow from the levels without exception, so the utilities have no finite size. The AMCEs still hold."
    : "some levels never vary within a task, or vary only together with others.";
  return {
    estimates,
    warnings: lost.length > 0 ? [`The logit cannot estimate all of ${lost.join(", ")}: ${reason}`] : [],
  };
}

/** Each attribute's range of utility as a share of all the ranges. There are none if a part-worth is unknown. */
export function importance(model: ChoiceModel): Estimate[] {
  const { fit, attributes, price } = model;
  const spans = attributes.flatMap(({ name, size, reference }, term) => {
    if (size === 1) return [];
    const worths = range(size).map((level) => contrastValue(fit, levelDifference(term, level, reference)));
    const [best, worst] = [Math.max(...worths), Math.min(...worths)];
    return { name, width: best - worst, contrast: levelDifference(term, worths.indexOf(best), worths.indexOf(worst)) };
  });
  if (price) {
    const change = contrastValue(fit, price.slope) * (price.high - price.low);
    const contrast = scaleContrast(price.slope, Math.sign(change) * (price.high - price.low));
    spans.push({ name: price.name, width: Math.abs(change), contrast });
  }
  const total = spans.reduce((sum, { width }) => sum + width, 0);
  if (!(total > 0)) return [];
  const all = spans.flatMap(({ contrast }) => contrast);
  const gradients = spans.map(({ width, contrast }) => [
    ...scaleContrast(contrast, 1 / total),
    ...scaleContrast(all, -width / total ** 2),
  ]);
  return deltaIntervals(
    fit,
    spans.map(({ width }) => width / total),
    gradients,
  ).map((interval, index) =>
    asProbability({
      ...logitRow(model, "importance", spans[index]!.name, null),
      ...interval,
      method: `${METHOD}, delta`,
    }),
  );
}
