import { type Analysis, type Estimate, groupBy, grouping } from "@sondage/core";
import { normalQuantile } from "@sondage/stats";
import { mean, sampleCorrelation } from "simple-statistics";
import type { MaterialSet } from "../material.ts";
import { known } from "../numbers.ts";
import type { Rating, RatingSet } from "../rating.ts";
import { type AnalysisOptions, prepare } from "./analyse.ts";
import { difference, estimateFields, fitDimension } from "./dimension-model.ts";
import { marginOf } from "./recovery.ts";

export interface TierComparison extends Analysis {
  /** Each text's mean rating in both tiers. */
  per_text: { material_id: string; dimension: string; synthetic: number; human: number }[];
}

function textMeans(ratings: readonly Rating[]): Map<string, number> {
  const texts = [...groupBy(ratings, (each) => each.material_id)];
  return new Map(texts.map(([id, own]) => [id, mean(own.map((each) => each.rating!))]));
}

function correlation(term: string, pairs: TierComparison["per_text"]): Estimate {
  const n = pairs.length;
  const r =
    n > 2
      ? sampleCorrelation(
          pairs.map((each) => each.synthetic),
          pairs.map((each) => each.human),
        )
      : Number.NaN;
  const half = n > 3 && Math.abs(r) < 1 - 1e-12 ? normalQuantile(0.975) / Math.sqrt(n - 3) : Number.NaN;
  const [ci_low, ci_high] = [known(Math.tanh(Math.atanh(r) - half)), known(Math.tanh(Math.atanh(r) + half))];
  const numbers = { estimate: known(r), std_error: null, ci_low, ci_high, n };
  return { quantity: "correlation", term, level: null, group: null, ...numbers, method: "pearson, fisher z" };
}

/**
 * Model ratings beside people's, on the texts that both rated: their correlation, the models' `bias`, and the
 * `margin_difference` over the rival that people found nearest. Differences are model minus people, in scale points.
 * Standardised effects are not compared, because a tier with less noise would seem to disagree.
 */
export function compareTiers(synthetic: RatingSet, human: RatingSet, options: AnalysisOptions = {}): TierComparison {
  const result: TierComparison = { estimates: [], warnings: [], per_text: [] };
  if (String(synthetic.scale) !== String(human.scale)) {
    return { ...result, warnings: ["Models and people used different scales, so their ratings are not compared."] };
  }
  const { models, targets } = prepare(human, options);
  const byModels = groupBy(
    synthetic.ratings.filter((each) => each.rating !== null),
    (each) => each.dimension,
  );
  for (const [dimension, people] of models) {
    const modelMeans = textMeans(byModels.get(dimension) ?? []);
    const shared = people.ratings.filter((each) => modelMeans.has(each.material_id));
    if (shared.length === 0) {
      result.warnings.push(`No text was rated on ${dimension} by both models and people.`);
      continue;
    }
    const pairs = [...textMeans(shared)].map(([material_id, human]) => ({
      material_id,
      dimension,
      synthetic: modelMeans.get(material_id)!,
      human,
    }));
    result.per_text = result.per_text.concat(pairs);
    // Each person's gap from the models, so that the intervals allow for other people as well as other texts.
    const gaps = shared.map((each) => ({ ...each, rating: modelMeans.get(each.material_id)! - each.rating! }));
    const gapModel = fitDimension(dimension, gaps, human.factors, options.raters);
    const row = { term: dimension, level: null, group: null };
    result.estimates.push(correlation(dimension, pairs), {
      quantity: "bias",
      ...row,
      ...estimateFields(gapModel.contrast([[1, {}]])!),
    });
    for (const target of targets.filter((each) => each.dimension === dimension)) {
      const rival = marginOf(people, target)?.rival;
      const found = rival && gapModel.contrast(difference(target.group.levels, rival.levels));
      if (!found) continue;
      const levels = { level: target.group.label, reference: rival.label };
      result.estimates.push({ quantity: "margin_difference", ...row, ...levels, ...estimateFields(found) });
    }
  }
  return result;
}

/** Each target's `margin` in each generator's texts, and its `margin_difference` from the first generator's. */
export function compareGenerators(set: MaterialSet, rated: RatingSet, options: AnalysisOptions = {}): Estimate[] {
  const generatorOf = new Map(set.materials.map((each) => [each.material_id, each.provenance?.generator]));
  const generators = [...new Set(generatorOf.values())].filter((name) => name !== undefined);
  if (generators.length < 2) return [];
  const { models, targets } = prepare(rated, options);
  return targets.flatMap((target) => {
    const { ratings } = models.get(target.dimension)!;
    const tagged = ratings.map((each) => ({
      ...each,
      levels: { ...each.levels, generator: generatorOf.get(each.material_id) ?? "" },
    }));
    const model = fitDimension(target.dimension, tagged, [...rated.factors, "generator"], options.raters);
    const rival = marginOf(model, target)?.rival;
    const gap = (generator: string, sign: number) =>
      difference({ ...target.group.levels, generator }, { ...rival?.levels, generator }).map(
        ([weight, levels]): [number, typeof levels] => [sign * weight, levels],
      );
    return generators.flatMap((generator, index): Estimate[] => {
      const margin = marginOf(model, target, { generator });
      if (!margin) return [];
      const own = { ...margin.estimate, ...grouping({ generator }) };
      const found = index > 0 && model.contrast([...gap(generator, 1), ...gap(generators[0]!, -1)]);
      if (!found) return [own];
      return [own, { ...own, quantity: "margin_difference", reference: generators[0], ...estimateFields(found) }];
    });
  });
}
