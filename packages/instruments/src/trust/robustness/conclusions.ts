import { type Estimate, groupBy } from "@sondage/core";

/**
 * What one estimate lets a reader say. A share `leads` when its interval is above those of all its item's other
 * options, and `trails` when it is below one. Anything else is `above` or `below` its neutral value, or `unclear`.
 */
export type Conclusion = "leads" | "trails" | "above" | "below" | "unclear";

/**
 * What becomes of the first set-up's conclusion in the others. It `weakens` if one is unclear, and `reverses` if two
 * clearly disagree. If the first is unclear and another is not, it `emerges`; if none is clear, it is `unclear`.
 */
export type Stability = "holds" | "weakens" | "reverses" | "emerges" | "unclear";

const CONTRAST = /^(amce|margin|contrast|interaction)$|_(effect|difference|shift)$/;

/** The value at which an estimate says nothing either way, if it has one. */
export function neutralOf({ quantity, term }: Estimate, midpoints: ReadonlyMap<string, number>): number | undefined {
  if (CONTRAST.test(quantity)) return 0;
  return quantity === "mean" ? midpoints.get(term) : undefined;
}

/** Each estimate's conclusion, for those that have one. */
export function conclusionsOf(
  estimates: readonly Estimate[],
  midpoints: ReadonlyMap<string, number>,
): Map<Estimate, Conclusion> {
  const bounded = estimates.filter(({ ci_low, ci_high }) => ci_low !== null && ci_high !== null);
  const conclusions = new Map<Estimate, Conclusion>();
  for (const row of bounded) {
    const neutral = neutralOf(row, midpoints);
    if (neutral === undefined) continue;
    conclusions.set(row, row.ci_low! > neutral ? "above" : row.ci_high! < neutral ? "below" : "unclear");
  }
  const shares = bounded.filter(({ quantity }) => quantity === "share");
  for (const options of groupBy(shares, ({ term }) => term).values()) {
    for (const row of options.length > 1 ? options : []) {
      const leads = options.every((other) => other === row || row.ci_low! > other.ci_high!);
      const trails = options.some((other) => other.ci_low! > row.ci_high!);
      conclusions.set(row, leads ? "leads" : trails ? "trails" : "unclear");
    }
  }
  return conclusions;
}

export function stabilityOf(conclusions: readonly Conclusion[]): Stability {
  const clear = new Set(conclusions.filter((each) => each !== "unclear"));
  if (clear.size !== 1) return clear.size === 0 ? "unclear" : "reverses";
  if (conclusions[0] === "unclear") return "emerges";
  return conclusions.includes("unclear") ? "weakens" : "holds";
}
