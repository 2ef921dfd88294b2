import { type Analysis, asTable, type Data, type Estimate, groupBy } from "@sondage/core";
import type { Agreement, Rating } from "./agreement.ts";
import { krippendorffAlpha, type MeasurementLevel } from "./alpha.ts";
import { intraclassCorrelations } from "./icc.ts";
import { cohenKappa, fleissKappa } from "./kappa.ts";
import { type Judgement, type RatingColumns, readJudgements } from "./rating-table.ts";
import type { Score } from "./two-way.ts";

/** Scores with more distinct values are measurements, for which exact agreement means nothing. */
const MOST_CATEGORIES = 101;

export interface RatingCounts {
  dimension: string;
  n_raters: number;
  n_units: number;
  /** Units that every rater rated. */
  n_complete: number;
  n_ratings: number;
  n_missing: number;
}

export interface Reliability extends Analysis {
  counts: RatingCounts[];
}

/** Agreement among raters, from a table with a column per rater or a row per rating. */
export function reliability(data: Data, columns: RatingColumns): Reliability {
  const { judgements, warnings } = readJudgements(asTable(data), columns);
  const result = reliabilityOf(judgements);
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

/** For each dimension: the six ICCs, alpha and kappa, or for categories just the nominal alpha and kappa. */
export function reliabilityOf(judgements: readonly Judgement[]): Reliability {
  const result: Reliability = { estimates: [], warnings: [], counts: [] };
  for (const [dimension, all] of groupBy(judgements, (each) => each.dimension)) {
    const given = all.filter((each) => each.value !== null);
    const raters = [...new Set(given.map((each) => each.rater))];
    const units = [...groupBy(given, (each) => each.unit).values()];
    result.counts.push({
      dimension,
      n_raters: raters.length,
      n_units: units.length,
      n_complete: units.filter((unit) => unit.length === raters.length).length,
      n_ratings: given.length,
      n_missing: all.length - given.length,
    });
    if (!units.some((unit) => unit.length > 1)) {
      result.warnings.push(`Agreement on "${dimension}" is unknown: nothing was rated by two raters.`);
    } else if (given.every((each) => each.value === given[0]!.value)) {
      result.warnings.push(`Agreement on "${dimension}" is unknown: every rating is the same.`);
    }
    result.estimates.push(...coefficients(dimension, units, raters));
  }
  return result;
}

function coefficients(term: string, units: Judgement[][], raters: string[]): Estimate[] {
  const row = (quantity: string, level: string, method: string, found: Agreement): Estimate => {
    const { estimate, std_error, ci_low, ci_high, n } = found;
    return { quantity, term, level, group: null, estimate, std_error, ci_low, ci_high, n, method };
  };
  const ratings = units.map((unit) => unit.map((each) => each.value));
  const distinct = [...new Set(ratings.flat())];
  const numeric = distinct.every((value) => typeof value === "number");
  const categorical = !numeric || distinct.length <= MOST_CATEGORIES;

  const iccs = (numeric ? intraclassCorrelations(units.flat() as Score[]) : []).map((icc) => ({
    ...row("icc", icc.form, "anova, F interval", { ...icc, std_error: null, n: units.length }),
    p_value: icc.p_value,
  }));
  const alphas = levelsFor(distinct, numeric, categorical).map((level) =>
    row("alpha", level, "krippendorff, jackknife", krippendorffAlpha(ratings, level)),
  );
  if (!categorical) return [...iccs, ...alphas];

  const kappas = [row("kappa", "fleiss", "linearised", fleissKappa(ratings))];
  if (raters.length === 2) {
    const pairs = units.map((unit) => raters.map((rater) => unit.find((each) => each.rater === rater)?.value ?? null));
    kappas.push(row("kappa", "cohen", "linearised", cohenKappa(pairs)));
    for (const weights of numeric ? (["linear", "quadratic"] as const) : []) {
      kappas.push(row("kappa", `cohen_${weights}`, "linearised", cohenKappa(pairs, weights)));
    }
  }
  return [...iccs, ...alphas, ...kappas];
}

function levelsFor(values: (Rating | null)[], numeric: boolean, categorical: boolean): MeasurementLevel[] {
  if (!numeric) return ["nominal"];
  if (!categorical) return ["ordinal", "interval"];
  const signed = values.some((value) => Number(value) < 0);
  return signed ? ["nominal", "ordinal", "interval"] : ["nominal", "ordinal", "interval", "ratio"];
}
