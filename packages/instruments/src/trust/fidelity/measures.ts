import {
  jensenShannon,
  ordinalDistance,
  rankAgreement,
  type Shares,
  scaleSpread,
  totalVariation,
} from "@sondage/stats";
import { type Comparison, normalised } from "./comparison.ts";

export interface Measure {
  of(panel: Shares, human: Shares): number;
  limits: [number, number];
  /** It has a meaning only for a scale. */
  ordered?: boolean;
}

/** SynthBench counts an undefined τ, as of an even guess, as 0. */
const tau = (panel: Shares, human: Shares): number => rankAgreement(panel, human) || 0;

export const measures = {
  total_variation: { of: totalVariation, limits: [0, 1] },
  jensen_shannon: { of: jensenShannon, limits: [0, 1] },
  ordinal_distance: { of: ordinalDistance, limits: [0, 1], ordered: true },
  rank_agreement: { of: tau, limits: [-1, 1] },
  spread_ratio: {
    of: (panel, human) => scaleSpread(panel) / scaleSpread(human),
    limits: [0, Number.POSITIVE_INFINITY],
    ordered: true,
  },
  /** The mean of SynthBench's P_dist and P_rank. */
  parity: { of: (panel, human) => (1 - jensenShannon(panel, human) + (1 + tau(panel, human)) / 2) / 2, limits: [0, 1] },
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof measures;

export const measureNames = Object.keys(measures) as MeasureName[];

/** A measure of order applies to an item's scale points alone, and to nothing if it has none. */
export function forItem(measure: Measure, { scale, human }: Comparison): Measure | null {
  if (!measure.ordered || scale?.length === human.shares.length) return measure;
  if (!scale) return null;
  const onScale = (shares: Shares): Shares => normalised(scale.map((option) => shares[option]!));
  return { ...measure, of: (panel, people) => measure.of(onScale(panel), onScale(people)) };
}
