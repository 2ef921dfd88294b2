import { harmonicMean, sum } from "simple-statistics";
import { fDistributionQuantile, fPValue } from "./distributions.ts";
import { meanSquare, type Score, satterthwaiteDf, type TwoWayAnova, twoWayAnova } from "./two-way.ts";

/** 1: each unit has its own raters. 2: absolute agreement. 3: consistency. k: of the raters' mean. */
export type IccForm = "ICC1" | "ICC2" | "ICC3" | "ICC1k" | "ICC2k" | "ICC3k";

export interface Icc {
  form: IccForm;
  estimate: number | null;
  ci_low: number | null;
  ci_high: number | null;
  f: number | null;
  df1: number;
  df2: number;
  p_value: number | null;
}

/** A single-rater form as a function of the factor by which the units' mean square may be off. */
interface Model {
  at(factor: number): number;
  f: number;
  df1: number;
  df2: number;
  /** The denominator's degrees of freedom for the interval. */
  intervalDf: number;
}

/**
 * The six intraclass correlations of Shrout and Fleiss (1979), with their F intervals. Every score counts: where some
 * are missing, the mean squares are adjusted and the numbers of raters and units are the effective ones.
 */
export function intraclassCorrelations(scores: readonly Score[], level = 0.95): Icc[] {
  const anova = twoWayAnova(scores);
  const raters = scores.length > 0 ? harmonicMean(anova.unit_sizes) : Number.NaN;
  const ofMean = (single: number): number => {
    const denominator = 1 + (raters - 1) * single;
    return denominator > 1e-12 ? (raters * single) / denominator : Number.NaN;
  };
  const models = [oneWay(anova), agreement(anova), consistency(anova)];
  return [
    ...models.map((model, i) => summarise(`ICC${i + 1}` as IccForm, model, level, (single) => single)),
    ...models.map((model, i) => summarise(`ICC${i + 1}k` as IccForm, model, level, ofMean)),
  ];
}

function summarise(form: IccForm, model: Model, level: number, transform: (single: number) => number): Icc {
  const { f, df1, df2, intervalDf } = model;
  const known = (value: number): number | null => (Number.isFinite(value) ? value : null);
  const at = (factor: number): number | null => known(transform(model.at(factor)));
  const tail = (1 + level) / 2;
  // Without residual variance the interval would have no width, which no sample can justify.
  const bounded = Number.isFinite(f) && f > 0 && intervalDf > 0;
  return {
    form,
    estimate: at(1),
    ci_low: bounded ? at(1 / fDistributionQuantile(tail, df1, intervalDf)) : null,
    ci_high: bounded ? at(fDistributionQuantile(tail, intervalDf, df1)) : null,
    f: known(f),
    df1,
    df2,
    p_value: bounded ? fPValue(f, df1, df2) : null,
  };
}

function ratioModel(between: number, within: number, k: number, df1: number, df2: number): Model {
  const at = (factor: number): number => (between * factor - within) / (between * factor + (k - 1) * within);
  return { at, f: between / within, df1, df2, intervalDf: df2 };
}

function oneWay({ n_scores, n_units, raters, residual, total, unit_sizes }: TwoWayAnova): Model {
  const within = { sum: raters.sum + residual.sum, df: n_scores - n_units };
  const between = { sum: Math.max(0, total.sum - within.sum), df: n_units - 1 };
  const k = (n_scores - sum(unit_sizes.map((size) => size ** 2)) / n_scores) / between.df;
  return ratioModel(meanSquare(between), meanSquare(within), k, between.df, within.df);
}

function consistency({ n_scores, n_raters, units, residual }: TwoWayAnova): Model {
  return ratioModel(meanSquare(units), meanSquare(residual), (n_scores - n_raters) / units.df, units.df, residual.df);
}

function agreement(anova: TwoWayAnova): Model {
  const [units, raters, error] = [meanSquare(anova.units), meanSquare(anova.raters), meanSquare(anova.residual)];
  const k = (anova.n_scores - anova.n_raters) / anova.units.df;
  const n = (anova.n_scores - anova.n_units) / anova.raters.df;
  const at = (factor: number): number =>
    (units * factor - error) / (units * factor + (k - 1) * error + (k * (raters - error)) / n);
  const icc = at(1);
  const intervalDf = satterthwaiteDf([
    { variance: k * icc * raters, df: anova.raters.df },
    { variance: (n * (1 + (k - 1) * icc) - k * icc) * error, df: anova.residual.df },
  ]);
  return { ...consistency(anova), at, intervalDf };
}
