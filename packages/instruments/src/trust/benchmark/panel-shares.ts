import { randomFor, range, shuffled } from "@sondage/core";
import { chanceOf } from "../../response.ts";
import type { SurveyAnswers, ValidAnswer } from "../../summary/answers.ts";
import { blendFactors } from "../../summary/domain.ts";
import type { PanelShares } from "../fidelity/comparison.ts";

/** Enough to estimate a variance well, and few enough that resampling costs the same for any panel. */
const BLOCKS = 100;

/** Tallies some of an item's answers in one pass. `null` when none of them has any weight. */
export type Tally = (
  options: readonly string[],
  valid: readonly ValidAnswer[],
) => (PanelShares & { weight: number }) | null;

export function tallyOver(answers: SurveyAnswers): Tally {
  const { clusterCount, clusters, weights } = answers.design;
  const blockCount = Math.min(BLOCKS, clusterCount);
  const blockOf = shuffled(range(clusterCount), randomFor(["fidelity", "clusters"])).map((place) => place % blockCount);
  const clusterWeights = new Float64Array(clusterCount);

  return (options, valid) => {
    const factors = blendFactors(valid, answers);
    const blocks = range(blockCount).map(() => options.map(() => 0));
    const met: number[] = [];
    for (const { persona, model, answer } of valid) {
      const [weight, cluster] = [weights[persona]! * factors[model]!, clusters[persona]!];
      if (weight === 0) continue;
      if (clusterWeights[cluster] === 0) met.push(cluster);
      clusterWeights[cluster]! += weight;
      const block = blocks[blockOf[cluster]!]!;
      for (let k = 0; k < options.length; k++) block[k]! += weight * chanceOf(answer, options[k]!);
    }
    if (met.length === 0) return null;

    const blockWeights = new Float64Array(blockCount);
    let [total, squares] = [0, 0];
    for (const cluster of met) {
      const weight = clusterWeights[cluster]!;
      blockWeights[blockOf[cluster]!]! += weight;
      total += weight;
      squares += weight ** 2;
      clusterWeights[cluster] = 0;
    }
    const shares = options.map((_, k) => blocks.reduce((sum, block) => sum + block[k]!, 0) / total);
    for (const [index, block] of blocks.entries()) {
      for (const [k, share] of shares.entries()) block[k] = (block[k]! - share * blockWeights[index]!) / total;
    }
    const panel = { shares, blocks, n: met.length, effective_n: total ** 2 / squares, weight: total };
    return valid.some(({ answer }) => answer.probabilities) ? { ...panel, picks: equivalentPicks(panel) } : panel;
  };
}

/** Stated chances vary less than picks do. Judged as picks, their real gaps from people would pass for noise. */
function equivalentPicks({ shares, blocks, effective_n }: PanelShares): number {
  const squares = (values: readonly number[]): number => values.reduce((sum, value) => sum + value ** 2, 0);
  // One more persona could have answered anything.
  const variance = squares(blocks.flat()) + 1 / (effective_n + 1) ** 2;
  return Math.max(effective_n, (1 - squares(shares)) / variance);
}
