import { range } from "@sondage/core";
import { sum } from "simple-statistics";

const SWEEPS = 1000;
const SETTLED = 1e-9;

/**
 * The weights, none negative and totalling 1, that minimise a blend's squared error wᵀGw, where `products[a][b]` is the
 * inner product of two members' errors. Weight moves between pairs until no move helps. Equal members keep equal parts.
 */
export function blendWeights(products: readonly (readonly number[])[]): number[] {
  const members = range(products.length);
  const weights = members.map(() => 1 / members.length);
  const slope = (a: number): number => sum(members.map((b) => products[a]![b]! * weights[b]!));
  for (let sweep = 0, moved = 1; sweep < SWEEPS && moved > SETTLED; sweep++) {
    moved = 0;
    for (const a of members) {
      for (const b of members.slice(a + 1)) {
        const curvature = products[a]![a]! - 2 * products[a]![b]! + products[b]![b]!;
        if (curvature < 1e-12) continue;
        const step = Math.min(weights[b]!, Math.max(-weights[a]!, (slope(b) - slope(a)) / curvature));
        weights[a]! += step;
        weights[b]! -= step;
        moved += Math.abs(step);
      }
    }
  }
  return weights;
}
