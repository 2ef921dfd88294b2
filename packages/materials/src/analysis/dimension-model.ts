import { type Estimate, groupBy } from "@sondage/core";
import { type CellContrast, fitRatingModel, type RatingModel, tInterval, tPValue } from "@sondage/stats";
import { mean } from "simple-statistics";
import { conditionOf, type Levels } from "../material.ts";
import { type Summary, summarise } from "../numbers.ts";
import type { Rating } from "../rating.ts";

export type RaterScope = RatingModel["raters"];

/** A level of some of the factors, and its weight in a contrast. */
export type Term = [weight: number, levels: Levels];

export interface Contrast extends CellContrast {
  raters: RaterScope;
}

/** All that is known about one dimension. */
export interface DimensionModel {
  dimension: string;
  /** Its usable ratings. */
  ratings: Rating[];
  whole: RatingModel;
  /** `null` when a term has no rating. Every term names the same factors. */
  contrast(terms: readonly Term[]): Contrast | null;
  /** Of the single ratings at these levels. */
  summary(levels: Levels): Summary;
}

export const hasLevels = (own: Levels, wanted: Levels): boolean =>
  Object.keys(wanted).every((factor) => own[factor] === wanted[factor]);

export const difference = (a: Levels, b: Levels): Term[] => [
  [1, a],
  [-1, b],
];

/** Personas on one model are one source of opinion, so the model is the rater, and they are its repeated readings. */
function independentRatings(ratings: Rating[]): Rating[] {
  if (ratings.every((each) => each.rater_model === undefined)) return ratings;
  const readings = groupBy(ratings, (each) => JSON.stringify([each.material_id, each.rater_model ?? each.rater]));
  return [...readings.values()].map((own) => {
    const first = own[0]!;
    return { ...first, rater: first.rater_model ?? first.rater, rating: mean(own.map((each) => each.rating!)) };
  });
}

export function fitDimension(
  dimension: string,
  all: readonly Rating[],
  factors: readonly string[],
  scope: RaterScope = "random",
): DimensionModel {
  const ratings = all.filter((each) => each.rating !== null);
  const independent = independentRatings(ratings);
  const cells = [...groupBy(ratings, (each) => conditionOf(each.levels, factors))].map(([label, own]) => ({
    label,
    levels: own[0]!.levels,
    values: own.map((each) => each.rating!),
    replicated: own.some((each) => each.material_id !== own[0]!.material_id),
  }));
  const fits = new Map<string, RatingModel>();

  function fitOn(by: readonly string[]): RatingModel {
    const key = JSON.stringify(by);
    if (!fits.has(key)) {
      const scores = independent.map(({ material_id, levels, rater, rating }) => ({
        cell: conditionOf(levels, by),
        unit: material_id,
        rater,
        value: rating!,
      }));
      fits.set(key, fitRatingModel(scores, scope));
    }
    return fits.get(key)!;
  }

  /**
   * Terms are compared within each combination of the other factors in which they all occur, and those comparisons are
   * averaged, so an excluded or larger cell confounds nothing. Where there is no such combination, or a cell has a
   * single text, the other factors are ignored and count as variation among texts.
   */
  function contrast(terms: readonly Term[]): Contrast | null {
    const named = factors.filter((factor) => Object.hasOwn(terms[0]![1], factor));
    const others = factors.filter((factor) => !named.includes(factor));
    const used = terms.map(([weight, levels]) =>
      cells.filter((cell) => hasLevels(cell.levels, levels)).map((cell) => ({ weight, cell })),
    );
    if (used.some((own) => own.length === 0)) return null;
    const strata = [...groupBy(used.flat(), ({ cell }) => conditionOf(cell.levels, others)).values()];
    const shared = strata.filter((stratum) => stratum.length === terms.length);
    const byCell = shared.length > 0 && shared.flat().every(({ cell }) => cell.replicated);
    const weights = byCell
      ? shared.flat().map(({ weight, cell }) => [cell.label, weight / shared.length] as const)
      : terms.map(([weight, levels]) => [conditionOf(levels, named), weight] as const);
    const fit = fitOn(byCell ? factors : named);
    return { ...fit.contrast(new Map(weights)), raters: fit.raters };
  }

  const summary = (levels: Levels): Summary =>
    summarise(cells.filter((cell) => hasLevels(cell.levels, levels)).flatMap((cell) => cell.values));
  return { dimension, ratings, whole: fitOn(factors), contrast, summary };
}

/** A contrast as the numeric fields of an `Estimate`. */
export function estimateFields(
  found: Contrast,
  tested = true,
): Omit<Estimate, "quantity" | "term" | "level" | "group"> {
  const interval = tInterval(found.estimate, found.std_error, found.df);
  const fields = { ...interval, n: found.n_units, method: `variance components, raters ${found.raters}` };
  if (interval.std_error === null) return tested ? { ...fields, p_value: null } : fields;
  const test = tested ? { p_value: tPValue(found.estimate / found.std_error, found.df) } : {};
  return { ...fields, df: found.df, ...test };
}
