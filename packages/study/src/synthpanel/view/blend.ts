import { groupBy } from "@sondage/core";
import { answerTo } from "./answers.ts";
import type { AskedQuestion, Panelist } from "./shapes.ts";

function sharesOf(answers: string[]): Map<string, number> {
  return new Map(
    [...groupBy(answers, (answer) => answer)].map(([answer, all]) => [answer, all.length / answers.length]),
  );
}

/**
 * Each answer's share, as the weighted mean of its share on each model. A model with no valid answer to a question
 * gives up its weight to the others, so that the shares still sum to 1.
 */
export function blendOf(panelists: Panelist[], asked: AskedQuestion[], weights: Record<string, number>) {
  const byModel = [...groupBy(panelists, ({ model }) => model)];
  const questions = asked.map(({ id, text }, index) => {
    const answering = byModel
      .map(([model, own]) => ({ model, answers: own.flatMap((panelist) => answerTo(panelist, id) ?? []) }))
      .filter(({ answers }) => answers.length > 0)
      .map(({ model, answers }) => ({ model, count: answers.length, shares: sharesOf(answers) }));
    const total = answering.reduce((sum, { model }) => sum + weights[model]!, 0);
    const blended = new Map<string, number>();
    for (const { model, shares } of answering) {
      for (const [answer, share] of shares) {
        blended.set(answer, (blended.get(answer) ?? 0) + (weights[model]! / total) * share);
      }
    }
    return {
      index,
      question: text,
      distribution: Object.fromEntries(blended),
      per_model: Object.fromEntries(answering.map(({ model, shares }) => [model, Object.fromEntries(shares)])),
      response_count: answering.reduce((sum, { count }) => sum + count, 0),
    };
  });
  return { models: Object.keys(weights), weights, questions };
}
