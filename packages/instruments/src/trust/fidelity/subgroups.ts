import { dot, jensenShannon, type Shares, tInterval, totalVariation } from "@sondage/stats";
import { mean, standardDeviation, sum } from "simple-statistics";
import { grouped } from "../grouped.ts";
import { type Comparison, chanceGap, mixture, sizeOf } from "./comparison.ts";
import { uniformGuess } from "./guesses.ts";
import type { Bounded } from "./simulated.ts";

export interface GroupComparison extends Comparison {
  variable: string;
  group: string;
  /** The group's total weight among the personas that answered. */
  weight: number;
  /** The whole panel's shares. */
  everyone: Shares;
}

/** Total variation from one group of people, for its own personas and for the baselines. */
export interface GroupDistance {
  variable: string;
  group: string;
  n: number;
  panel: number;
  /** The whole panel, as if the personas had been told nothing about this variable. */
  whole_panel: number;
  uniform: number;
  noise: number;
}

/** How the groups of one variable differ, as their mean total variation from the average of them all. */
export interface GroupGap {
  variable: string;
  human_gap: number;
  panel_gap: number;
  /**
   * The slope of the panel's group differences on people's: 1 if it has them at their true size, 0 if it misses them
   * as any guess does, above 1 if it exaggerates them. `null` when people's groups differ by little more than chance.
   */
  slope: Bounded | null;
}

export interface SubgroupFidelity {
  items: (GroupDistance & { item_id: string })[];
  /** Means over the items. */
  groups: GroupDistance[];
  gaps: GroupGap[];
  /** SynthBench's two subgroup components. */
  p_cond: number;
  p_sub: number;
}

export function scoreSubgroups(cells: readonly GroupComparison[]): SubgroupFidelity | null {
  if (cells.length === 0) return null;
  const groups = grouped(cells, (cell) => [cell.variable, cell.group]);
  const divergence = (group: GroupComparison[], pick: (cell: GroupComparison) => Shares): number =>
    mean(group.map((cell) => jensenShannon(pick(cell), cell.human.shares)));
  const own = groups.map((group) => divergence(group, (cell) => cell.panel.shares));
  const gains = groups.map((group, index) => Math.max(0, divergence(group, (cell) => cell.everyone) - own[index]!));
  const closeness = own.map((value) => 1 - value);
  return {
    items: cells.map((cell) => ({ item_id: cell.item_id, ...distanceOf([cell]) })),
    groups: groups.map(distanceOf),
    gaps: grouped(cells, (cell) => cell.variable).flatMap(gapOf),
    p_cond: mean(gains),
    p_sub: Math.max(0, 1 - standardDeviation(closeness) / mean(closeness)) || 0,
  };
}

function distanceOf(cells: GroupComparison[]): GroupDistance {
  const from = (pick: (cell: GroupComparison) => Shares): number =>
    mean(cells.map((cell) => totalVariation(pick(cell), cell.human.shares)));
  // Half the mean absolute value of a normal error is σ/√(2π).
  const noise = (cell: GroupComparison) => sum(cell.human.shares.map((share) => chanceGap(share, cell)));
  return {
    variable: cells[0]!.variable,
    group: cells[0]!.group,
    n: cells.reduce((most, cell) => Math.max(most, cell.panel.n), 0),
    panel: from((cell) => cell.panel.shares),
    whole_panel: from((cell) => cell.everyone),
    uniform: from((cell) => uniformGuess(cell.everyone.length)),
    noise: mean(cells.map(noise)) / Math.sqrt(2 * Math.PI),
  };
}

function gapOf(cells: GroupComparison[]): GroupGap[] {
  const items = grouped(cells, (cell) => cell.item_id).filter((groups) => groups.length > 1);
  if (items.length === 0) return [];
  const blockErrors = cells[0]!.panel.blocks.map(() => 0);
  const total = { humanGap: 0, panelGap: 0, products: 0, squares: 0, chance: 0, humanVariance: 0 };
  for (const groups of items) {
    const all = sum(groups.map((cell) => cell.weight));
    const weights = groups.map((cell) => cell.weight / all);
    const averageOf = (side: "human" | "panel") =>
      mixture(
        groups.map((cell) => cell[side].shares),
        weights,
      );
    const [people, personas] = [averageOf("human"), averageOf("panel")];
    for (const [index, { human, panel }] of groups.entries()) {
      const weight = weights[index]!;
      const difference = human.shares.map((share, k) => share - people[k]!);
      const spread =
        dot(
          human.shares,
          difference.map((value) => value ** 2),
        ) -
        dot(human.shares, difference) ** 2;
      total.humanGap += weight * totalVariation(human.shares, people);
      total.panelGap += weight * totalVariation(panel.shares, personas);
      total.products += weight * dot(difference, panel.shares);
      total.squares += weight * dot(difference, difference);
      total.chance += (weight * (1 - weight) * (1 - dot(human.shares, human.shares))) / sizeOf(human);
      total.humanVariance += (weight ** 2 * spread) / sizeOf(human);
      for (const [block, parts] of panel.blocks.entries()) blockErrors[block]! += weight * dot(difference, parts);
    }
  }
  // Sampling error among the people would otherwise flatten the slope.
  const signal = total.squares - total.chance;
  const slope = total.products / signal;
  const variance = (dot(blockErrors, blockErrors) * blockErrors.length) / (blockErrors.length - 1);
  const error = Math.sqrt(variance + slope ** 2 * total.humanVariance) / signal;
  const { ci_low, ci_high } = tInterval(slope, error, blockErrors.length - 1);
  const known = signal > Math.max(total.chance, 1e-12) && ci_low !== null && ci_high !== null;
  return [
    {
      variable: cells[0]!.variable,
      human_gap: total.humanGap / items.length,
      panel_gap: total.panelGap / items.length,
      slope: known ? { estimate: slope, ci_low, ci_high } : null,
    },
  ];
}
