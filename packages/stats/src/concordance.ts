import { sum } from "simple-statistics";
import { chiSquarePValue } from "./distributions.ts";

export interface Concordance {
  /** From 0 (no shared order) to 1 (one order). */
  w: number;
  /** Friedman's statistic, which tests that the judges share no order. */
  chi_squared: number;
  df: number;
  p_value: number;
}

/** Each value's rank less the mean rank. Ties share the mean of theirs. */
function centredRanks(values: readonly number[]): number[] {
  return values.map((value) => sum(values.map((other) => Math.sign(value - other))) / 2);
}

/**
 * Kendall's coefficient of concordance, corrected for ties. Each row is one judge's scores or ranks for the same
 * things. It is `null` with fewer than two judges, or when no judge tells any two things apart.
 */
export function kendallW(judges: readonly (readonly number[])[]): Concordance | null {
  const ranks = judges.map(centredRanks);
  const spread = sum(ranks.map((row) => sum(row.map((rank) => rank ** 2))));
  if (ranks.length < 2 || spread === 0) return null;
  const totals = ranks[0]!.map((_, thing) => sum(ranks.map((row) => row[thing]!)));
  const df = totals.length - 1;
  const w = sum(totals.map((total) => total ** 2)) / (ranks.length * spread);
  const chi_squared = ranks.length * df * w;
  return { w, chi_squared, df, p_value: chiSquarePValue(chi_squared, df) };
}
