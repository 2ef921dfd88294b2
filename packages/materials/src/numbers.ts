import { mean, sampleVariance } from "simple-statistics";

export interface Summary {
  n: number;
  /** `NaN` for no values, as is `sd` for fewer than two. */
  mean: number;
  sd: number;
}

export function summarise(values: number[]): Summary {
  const n = values.length;
  return { n, mean: n > 0 ? mean(values) : Number.NaN, sd: n > 1 ? Math.sqrt(sampleVariance(values)) : Number.NaN };
}

/** The standard deviation pooled over these two groups alone. */
function pooledSd(a: Summary, b: Summary): number {
  const squares = ({ n, sd }: Summary): number => (n > 1 ? (n - 1) * sd ** 2 : 0);
  return Math.sqrt((squares(a) + squares(b)) / (a.n + b.n - 2));
}

/** A difference in standard deviations; `null` where there is no spread to measure it by. */
export function cohensD(difference: number, a: Summary, b: Summary): number | null {
  const sd = pooledSd(a, b);
  return sd > 1e-10 * (Math.abs(a.mean) + Math.abs(b.mean)) ? difference / sd : null;
}

export const known = (value: number): number | null => (Number.isFinite(value) ? value : null);

export function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, i) => items.slice(i + 1).map((second): [T, T] => [first, second]));
}

export function largestBy<T>(items: readonly T[], size: (item: T) => number): T {
  return items.reduce((best, item) => (size(item) > size(best) ? item : best));
}

export const rounded = (value: number, digits = 1): string => String(Number(value.toFixed(digits)));

export const percent = (share: number): string => `${rounded(share * 100)}%`;

/** `"a", "b", "c" and 2 more` */
export function quotedList(labels: readonly string[]): string {
  const more = labels.length > 5 ? ` and ${labels.length - 5} more` : "";
  return `"${labels.slice(0, 5).join('", "')}"${more}`;
}
