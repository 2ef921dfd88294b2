import type { Shares } from "@sondage/stats";

/** One sample's answers to one item. */
export interface SampleShares {
  shares: Shares;
  /** Kish's effective size; `null` when it is not known, and the shares are then taken as exact. */
  effective_n: number | null;
  /** Where chances were stated: the number of single picks that would be as precise. */
  picks?: number;
}

export interface PanelShares extends SampleShares {
  /** Independent units with a valid answer. */
  n: number;
  effective_n: number;
  /**
   * For each of a few random blocks of personas, its part in each share's error. The blocks are the same for all items,
   * so resampling them respects weights, clusters, and the fact that the same personas answer every question.
   */
  blocks: readonly Shares[];
}

/** The panel and people on one item. */
export interface Comparison {
  item_id: string;
  /** The places of the options that form a scale, which leaves out a "don't know"; `null` if there is none. */
  scale: number[] | null;
  panel: PanelShares;
  human: SampleShares;
}

export const sizeOf = (sample: SampleShares): number => sample.picks ?? sample.effective_n ?? Number.POSITIVE_INFINITY;

/** The standard error of the gap in one share between two samples of the same population. */
export function chanceGap(share: number, { panel, human }: Comparison): number {
  return Math.sqrt(share * (1 - share) * (1 / sizeOf(panel) + 1 / sizeOf(human)));
}

export function normalised(values: Shares): number[] {
  let total = 0;
  for (const value of values) total += Math.max(0, value);
  return values.map((value) => (total > 0 ? Math.max(0, value) / total : 1 / values.length));
}

/** The weighted average of several distributions. */
export function mixture(parts: readonly Shares[], weights: readonly number[]): number[] {
  return normalised(parts[0]!.map((_, k) => parts.reduce((sum, part, i) => sum + part[k]! * weights[i]!, 0)));
}
