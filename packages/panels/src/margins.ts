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

/** Fractions that miss 1 by more than rounding usually hide a typing slip or a forgotten level. */
export function totalWarnings(margins: Margins): string[] {
  return Object.entries(margins).flatMap(([name, shares]) => {
    const total = totalOf(shares);
    if (Math.abs(total - 1) <= 0.021 || Object.values(shares).some((share) => share >= 1)) return [];
    return `The shares of ${name} total ${Number(total.toPrecision(3))}, and were rescaled to 1. Check for a missing level.`;
  });
}
