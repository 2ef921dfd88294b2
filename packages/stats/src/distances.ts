/** Shares of the same options, in the same order, that sum to 1. */
export type Shares = readonly number[];

/** ½Σ|p − q|: the share of answers that would have to change for the two to agree. */
export function totalVariation(p: Shares, q: Shares): number {
  let sum = 0;
  for (let k = 0; k < p.length; k++) sum += Math.abs(p[k]! - q[k]!);
  return sum / 2;
}

/** The Jensen–Shannon divergence in bits, from 0 to 1. SciPy's `jensenshannon(p, q, base=2)` is its square root. */
export function jensenShannon(p: Shares, q: Shares): number {
  let sum = 0;
  for (let k = 0; k < p.length; k++) {
    const middle = (p[k]! + q[k]!) / 2;
    if (p[k]! > 0) sum += p[k]! * Math.log2(p[k]! / middle);
    if (q[k]! > 0) sum += q[k]! * Math.log2(q[k]! / middle);
  }
  return Math.max(0, sum / 2);
}

/** The earth mover's distance over evenly spaced options, as a fraction of the scale's length. */
export function ordinalDistance(p: Shares, q: Shares): number {
  let gap = 0;
  let sum = 0;
  for (let k = 0; k < p.length - 1; k++) {
    gap += p[k]! - q[k]!;
    sum += Math.abs(gap);
  }
  return sum / (p.length - 1);
}

/** Sums of weights that are equal on paper can differ in their last digits. */
const signOf = (difference: number): number => (Math.abs(difference) < 1e-12 ? 0 : Math.sign(difference));

/** Kendall's τ-b between the two rankings of the options; `NaN` when either ties them all. */
export function rankAgreement(p: Shares, q: Shares): number {
  let concordance = 0;
  let untiedP = 0;
  let untiedQ = 0;
  for (let j = 1; j < p.length; j++) {
    for (let k = 0; k < j; k++) {
      const a = signOf(p[j]! - p[k]!);
      const b = signOf(q[j]! - q[k]!);
      concordance += a * b;
      untiedP += a * a;
      untiedQ += b * b;
    }
  }
  return concordance / Math.sqrt(untiedP * untiedQ);
}

/** The standard deviation of the answers, with the options scored 1, 2, 3… */
export function scaleSpread(p: Shares): number {
  const mean = p.reduce((sum, share, k) => sum + share * k, 0);
  return Math.sqrt(p.reduce((sum, share, k) => sum + share * (k - mean) ** 2, 0));
}
