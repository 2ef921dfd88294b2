import { normalDraw, randomFor, range } from "@sondage/core";
import { normalQuantile, type Shares, sampleShares, tQuantile } from "@sondage/stats";
import { type Comparison, chanceGap, normalised, sizeOf } from "./comparison.ts";

export const DRAWS = 400;

/** Two true distributions, and what repeated samples of them would show. */
export interface World {
  panel: Shares;
  human: Shares;
  panelDraws: Shares[];
  humanDraws: Shares[];
}

export interface Worlds {
  /** The truth is as observed. */
  observed: World;
  /**
   * The same, but each gap that could be chance is closed. Noise inflates a distance most where there is no true gap,
   * and a plain bootstrap, which never sees such a truth, would put the lower bound too high.
   */
  closed: World;
  /** The panel is a perfect sampler of the people's population. */
  perfect: World;
}

/** One normal multiplier for each draw and block of personas, shared by all items (the wild bootstrap). */
export function blockMultipliers(blocks: number): number[][] {
  const random = randomFor(["fidelity", "blocks"]);
  const columns = range(blocks).map(() => range(DRAWS / 2).map(() => normalDraw(random)));
  // Mirrored and scaled to unit variance, so that few draws are enough.
  return columns.map((half) => {
    const scale = Math.sqrt(half.length) / Math.hypot(...half);
    return [...half.map((value) => value * scale), ...half.map((value) => -value * scale)];
  });
}

export function worldsOf(comparison: Comparison, multipliers: number[][]): Worlds {
  const { panel, human } = comparison;
  const random = randomFor(["fidelity", comparison.item_id]);
  const units = Math.max(2, Math.min(panel.blocks.length, panel.effective_n));
  const widening = (Math.sqrt(units / (units - 1)) * tQuantile(0.975, units - 1)) / normalQuantile(0.975);

  const errors = panel.shares.map((_, k) => {
    // One more persona could have answered anything, so even a unanimous panel has some error.
    const error = new Float64Array(DRAWS).map(() => normalDraw(random) / (panel.effective_n + 1));
    for (const [block, parts] of panel.blocks.entries()) {
      const [part, multiplier] = [parts[k]! * widening, multipliers[block]!];
      for (let draw = 0; draw < DRAWS; draw++) error[draw]! += part * multiplier[draw]!;
    }
    return error;
  });
  const draws = range(DRAWS);
  const around = (truth: Shares) => draws.map((draw) => normalised(truth.map((share, k) => share + errors[k]![draw]!)));

  const closed = normalised(
    panel.shares.map((share, k) => {
      const target = human.shares[k]!;
      return Math.abs(share - target) < 2.5 * chanceGap((share + target) / 2, comparison) ? target : share;
    }),
  );
  const people = {
    human: human.shares,
    humanDraws: draws.map(() => sampleShares(human.shares, sizeOf(human), random)),
  };
  const perfectDraws = draws.map(() => sampleShares(human.shares, sizeOf(panel), random));
  return {
    observed: { ...people, panel: panel.shares, panelDraws: around(panel.shares) },
    closed: { ...people, panel: closed, panelDraws: around(closed) },
    perfect: { ...people, panel: human.shares, panelDraws: perfectDraws },
  };
}

/** A guess has no sampling error of its own. */
export function guessWorld(guess: Shares, world: World): World {
  return { ...world, panel: guess, panelDraws: Array(DRAWS).fill(guess) };
}
