import type { Estimate } from "@sondage/core";
import { fPValue, tPValue } from "../distributions.ts";
import { type Interval, tInterval } from "../interval.ts";
import { dot, type Matrix, multiply, sandwich, times, whitener } from "./matrix.ts";
import type { Regression } from "./regress.ts";

/** A weighted sum of coefficients. `term` is a position in the model's terms; a covariate needs no `level`. */
export type Contrast = readonly { term: number; level?: number; weight: number }[];

/** What contrasts need of a fitted model. */
export type Fit = Pick<Regression, "offsets" | "coefficients" | "covariance" | "nullSpace" | "degreesOfFreedom">;

/** The numeric fields of an `Estimate`. All are `null` when the data do not identify the contrast. */
export type ContrastResult = Interval & Pick<Estimate, "df" | "p_value">;

/** The effect of a factor's `level` against its `reference`, with the other terms held fixed. */
export function levelDifference(term: number, level: number, reference: number): Contrast {
  return [
    { term, level, weight: 1 },
    { term, level: reference, weight: -1 },
  ];
}

/** A contrast as a weight for each coefficient. */
function contrastVector(fit: Fit, contrast: Contrast): Float64Array {
  const vector = new Float64Array(fit.coefficients.length);
  for (const { term, level = 0, weight } of contrast) vector[fit.offsets[term]! + level]! += weight;
  return vector;
}

/** Whether every solution of the model gives this contrast the same value. */
export function isIdentified(fit: Fit, contrast: Contrast): boolean {
  const vector = contrastVector(fit, contrast);
  return fit.nullSpace.every((direction) => Math.abs(dot(vector, direction)) <= 1e-7 * Math.sqrt(dot(vector, vector)));
}

/** A contrast's value alone; `NaN` if it is not identified. */
export function contrastValue(fit: Fit, contrast: Contrast): number {
  return isIdentified(fit, contrast) ? dot(contrastVector(fit, contrast), fit.coefficients) : Number.NaN;
}

export function contrastCovariance(fit: Fit, a: Contrast, b: Contrast): number {
  return dot(times(contrastVector(fit, a), fit.covariance), contrastVector(fit, b));
}

export function scaleContrast(contrast: Contrast, factor: number): Contrast {
  return contrast.map((part) => ({ ...part, weight: part.weight * factor }));
}

/** Each contrast with its t interval and the p-value against 0. Ask for all at once: CR2 reads the data for each call. */
export function linearContrasts(fit: Fit, contrasts: readonly Contrast[], level = 0.95): ContrastResult[] {
  const freedoms = fit.degreesOfFreedom(contrasts.map((contrast) => contrastVector(fit, contrast)));
  return contrasts.map((contrast, index) => {
    const estimate = contrastValue(fit, contrast);
    const error = Math.sqrt(Math.max(0, contrastCovariance(fit, contrast, contrast)));
    const df = freedoms[index]!;
    const interval = tInterval(estimate, error, df, level);
    if (interval.std_error === null) return { ...interval, p_value: null };
    // With no variation left, the statistic would be a ratio of rounding errors.
    return { ...interval, df, p_value: error > NO_ERROR ? tPValue(estimate / error, df) : null };
  });
}

const NO_ERROR = 1e-13;
/** A joint test averages the df of at most this many evenly spaced contrasts, since under CR2 each one is costly. */
const DF_SAMPLE = 32;

export interface FTest {
  f: number;
  df1: number;
  df2: number;
  p_value: number;
}

/**
 * Tests that all the contrasts are 0; redundant ones are ignored. `null` if one is unidentified, or the clusters are
 * too few. F is chi-square / q on the model's degrees of freedom. That rejects too often with few clusters, so under
 * CR2 the reference is Hotelling's T², on the harmonic mean of the standardised contrasts' Satterthwaite df.
 */
export function waldTest(fit: Regression, contrasts: readonly Contrast[]): (FTest & { chi_square: number }) | null {
  if (!contrasts.every((contrast) => isIdentified(fit, contrast))) return null;
  const given: Matrix = contrasts.map((contrast) => contrastVector(fit, contrast));
  const vectors = multiply(whitener(sandwich(given, fit.bread)).transform, given);
  const df1 = vectors.length;
  const covariance = sandwich(vectors, fit.covariance);
  const { transform } = whitener(covariance);
  if (df1 === 0 || transform.length < df1 || covariance.some((row, i) => row[i]! < NO_ERROR ** 2)) return null;

  const chiSquare = multiply(transform, vectors).reduce((sum, vector) => sum + dot(vector, fit.coefficients) ** 2, 0);
  const sampled = vectors.filter((_, index) => index % Math.ceil(df1 / DF_SAMPLE) === 0);
  const df = sampled.length / fit.degreesOfFreedom(sampled).reduce((sum, each) => sum + 1 / each, 0);
  const df2 = fit.se === "cr2" ? df - df1 + 1 : Math.round(df);
  if (!(df2 > 0)) return null;
  const f = (chiSquare / df1) * (fit.se === "cr2" ? df2 / df : 1);
  return { chi_square: chiSquare, f, df1, df2, p_value: fPValue(f, df1, df2) };
}

/** The classical F test of a model against a smaller one on the same rows. It ignores clustering. */
export function nestedFTest(reduced: Regression, full: Regression): FTest | null {
  const df1 = full.rank - reduced.rank;
  const df2 = full.rows - full.rank;
  const f = Math.max(0, reduced.rss - full.rss) / df1 / (full.rss / df2);
  return df1 > 0 && df2 > 0 && Number.isFinite(f) ? { f, df1, df2, p_value: fPValue(f, df1, df2) } : null;
}
