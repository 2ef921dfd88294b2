import { normalDraw, type Random } from "@sondage/core";
import type { Shares } from "./distances.ts";

/** Exact by inversion while the rarer outcome is expected under 25 times, and a rounded normal draw beyond. */
function binomialDraw(n: number, p: number, random: Random): number {
  if (p > 0.5) return n - binomialDraw(n, 1 - p, random);
  if (n * p >= 25) {
    const count = Math.round(n * p + Math.sqrt(n * p * (1 - p)) * normalDraw(random));
    return Math.min(n, Math.max(0, count));
  }
  let count = 0;
  let chance = (1 - p) ** n;
  for (let left = random() - chance; left > 0 && count < n && chance > 0; left -= chance) {
    chance *= (p * (n - count)) / ((1 - p) * ++count);
  }
  return count;
}

/** The shares seen in a random sample of `size`, at a cost that does not grow with it. An infinite one has no noise. */
export function sampleShares(shares: Shares, size: number, random: Random): Shares {
  if (size === Number.POSITIVE_INFINITY) return shares;
  const n = Math.max(1, Math.round(size));
  let people = n;
  let mass = 1;
  return shares.map((share) => {
    const count = share >= mass - 1e-12 ? people : binomialDraw(people, share / mass, random);
    people -= count;
    mass -= share;
    return count / n;
  });
}
