import gammaln from "@stdlib/math-base-special-gammaln";
import { sum } from "simple-statistics";
import { chiSquarePValue } from "./distributions.ts";

export interface ChiSquareTest {
  statistic: number;
  df: number;
  p_value: number;
  /** Below about 5, the p-value is not to be trusted. */
  min_expected: number;
}

function pearson(observed: number[], expected: number[], df: number, continuity = 0): ChiSquareTest {
  const terms = observed.map(
    (count, i) => Math.max(0, Math.abs(count - expected[i]!) - continuity) ** 2 / expected[i]!,
  );
  const statistic = sum(terms);
  const min_expected = expected.reduce((a, b) => Math.min(a, b));
  return { statistic, df, p_value: chiSquarePValue(statistic, df), min_expected };
}

/**
 * Pearson's test of independence, leaving out empty rows and columns; `null` unless a 2 × 2 table or larger is left.
 * `yates` corrects a 2 × 2 table for continuity.
 */
export function independenceTest(
  counts: readonly number[][],
  { yates = false } = {},
): (ChiSquareTest & { cramers_v: number }) | null {
  const filled = counts.filter((row) => sum(row) > 0);
  const allTotals = (filled[0] ?? []).map((_, j) => sum(filled.map((row) => row[j]!)));
  const columnTotals = allTotals.filter((total) => total > 0);
  const smallerSide = Math.min(filled.length, columnTotals.length);
  if (smallerSide < 2) return null;

  const n = sum(columnTotals);
  const observed = filled.flatMap((row) => row.filter((_, j) => allTotals[j]! > 0));
  const expected = filled.map((row) => sum(row)).flatMap((total) => columnTotals.map((other) => (total * other) / n));
  const df = (filled.length - 1) * (columnTotals.length - 1);
  const plain = pearson(observed, expected, df);
  const cramers_v = Math.sqrt(plain.statistic / (n * (smallerSide - 1)));
  return { ...(yates && df === 1 ? pearson(observed, expected, df, 0.5) : plain), cramers_v };
}

/** Pearson's test of counts against positive shares that sum to 1. */
export function goodnessOfFit(counts: number[], shares: readonly number[]): ChiSquareTest {
  const n = sum(counts);
  const expected = shares.map((share) => share * n);
  return pearson(counts, expected, counts.length - 1);
}

const logChoose = (n: number, k: number): number => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);

/** The two-sided p-value of Fisher's exact test: the chance of a 2 × 2 table no likelier than this one. */
export function fisherExact([[a, b], [c, d]]: [[number, number], [number, number]]): number {
  const chance = (corner: number): number =>
    Math.exp(logChoose(a + b, corner) + logChoose(c + d, a + c - corner) - logChoose(a + b + c + d, a + c));
  const limit = chance(a) * (1 + 1e-7);
  let total = 0;
  for (let corner = Math.max(0, a - d); corner <= a + Math.min(b, c); corner++) {
    if (chance(corner) <= limit) total += chance(corner);
  }
  return Math.min(1, total);
}

/** Holm's step-down adjustment for a family of tests. A test that could not be run stays `null`, and is not counted. */
export function holm(pValues: readonly (number | null)[]): (number | null)[] {
  const tests = pValues.flatMap((p, index) => (p === null ? [] : [{ p, index }])).sort((a, b) => a.p - b.p);
  const adjusted = [...pValues];
  let floor = 0;
  for (const [rank, { p, index }] of tests.entries()) {
    floor = Math.min(1, Math.max(floor, p * (tests.length - rank)));
    adjusted[index] = floor;
  }
  return adjusted;
}
