import { type Key, Parked } from "@sondage/core";
import { dot } from "@sondage/stats";
import { openType } from "../../items/open.ts";
import type { Question } from "../../plan/types.ts";
import type { Session } from "../session.ts";
import { type Elicitation, normalised, spreadAnswer } from "./elicitation.ts";

async function embed(inputs: string[], key: Key, { runner, plan }: Session): Promise<number[][]> {
  const reply = await runner.ask({ key, model: plan.spec.embedding_model, request: { kind: "embedding", inputs } });
  if (!reply.embeddings) throw new Parked("failed", `The embedding model rejected the request: ${reply.text}`);
  return reply.embeddings;
}

const pointsOf = (question: Question) => question.options.filter((option) => option.score !== null);

const anchorVectors = new WeakMap<Question, Promise<number[][]>>();

/** The anchors' vectors, set after set. They are embedded once for all personas. The labels stand in for none. */
function anchorsOf(question: Question, session: Session): Promise<number[][]> {
  if (!anchorVectors.has(question)) {
    const sentences = question.item.anchors?.flat() ?? pointsOf(question).map((option) => option.label);
    anchorVectors.set(question, embed(sentences, [...session.key, "anchors", question.id], session));
  }
  return anchorVectors.get(question)!;
}

const cosine = (a: number[], b: number[]): number => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;

/**
 * Semantic similarity rating (Maier et al. 2025): within each set of anchors, a point's chance is in proportion to its
 * similarity above that of the least similar. The sets are averaged.
 */
function similarityChances(answer: number[], anchors: number[][], points: number, tempering?: number): number[] {
  const chances = new Array<number>(points).fill(0);
  for (let start = 0; start < anchors.length; start += points) {
    const similarities = anchors.slice(start, start + points).map((anchor) => cosine(answer, anchor));
    const least = Math.min(...similarities);
    const gains = similarities.map((similarity) => similarity - least);
    const own = normalised(gains.some((gain) => gain > 0) ? gains : gains.fill(1), tempering);
    for (const [point, chance] of own.entries()) chances[point]! += (chance * points) / anchors.length;
  }
  return chances;
}

/** The persona answers in its own words, and the chances come from how near those are to each point of the scale. */
export const similarityRating: Elicitation = {
  task: (_, { say }) => ({ instruction: say("similarity"), max_tokens: 160 }),
  read: (given, { view }) => openType.parse(given, { ...view, item: { type: "open", id: view.item.id } }),
  simulate(simulator, { question, view }) {
    const labels = pointsOf(question).map((option) => option.label);
    const point = simulator.pick(view.text, labels, true);
    return question.item.anchors?.[0]?.[point] ?? `${labels[point]}.`;
  },
  async complete({ response }, { question, view: { menu } }, { key }, session) {
    const anchors = await anchorsOf(question, session);
    const [vector] = await embed([response!], [...key, question.id, "embed"], session);
    const points = pointsOf(question);
    const chances = similarityChances(vector!, anchors, points.length, session.plan.spec.tempering);
    const offered = menu.declared.map(
      ({ option }) => chances[points.findIndex(({ label }) => label === option.label)] ?? 0,
    );
    return spreadAnswer(normalised(offered), menu);
  },
};
