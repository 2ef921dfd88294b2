import type { Margins } from "./schema.ts";

const totalOf = (shares: Record<string, number>): number => Object.values(shares).reduce((a, b) => a + b, 0);

/** Each attribute's shares, totalling 1. */
export function rescale(margins: Margins): Margins {
  return Object.fromEntries(
    Object.entries(margins).map(([name, shares]) => {
      const total = Number(totalOf(shares).toPrecision(14));
      return [name, Object.fromEntries(Object.entries(shares).map(([level, share]) => [level, share / total]))];
    }),
  );
}

const isNear = (total: number, whole: number, tolerance: number): boolean => Math.abs(total / whole - 1) <= tolerance;

/**
 * Fractions that miss 1, or percentages that miss 100, by more than rounding usually hide a typing slip or a forgotten
 * level. Counts that total `n` are meant as they are.
 */
export function totalWarnings(margins: Margins, n?: number): string[] {
  return Object.entries(margins).flatMap(([name, shares]) => {
    const total = totalOf(shares);
    if (isNear(total, 1, 0.021) || isNear(total, 100, 0.021) || total === n) return [];
    const hasFraction = Object.values(shares).some((share) => share > 0 && share < 1);
    if (!hasFraction && !isNear(total, 100, 0.3)) return [];
    return `The shares of ${name} total ${Number(total.toPrecision(3))}, and were rescaled to 1. Check for a missing level.`;
  });
}
