import { groupBy } from "@sondage/core";
import { bestClustering, krippendorffAlpha } from "@sondage/stats";
import type { AnswerRecord, QuestionRecords } from "./records.ts";

const CLUSTERED = { least: 30, most: 2000 };
const NO_STRUCTURE = 0.25;

/** The closed questions, each with its place among all the questions. */
export type Closed = [index: number, question: QuestionRecords][];

function commonest<T>(values: T[]): T | undefined {
  return [...groupBy(values, (value) => value)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

const topCategory = (answers: AnswerRecord[]) => commonest(answers.map(({ category }) => category));

/** synthpanel's words for an alpha. */
function levelOf(alpha: number | null): string | null {
  if (alpha === null) return null;
  return alpha >= 0.8 ? "strong" : alpha >= 0.6 ? "moderate" : alpha >= 0.4 ? "weak" : "none";
}

/** Whether the models give the same persona the same answer: Krippendorff's nominal alpha, with the models as raters. */
export function convergenceOf(closed: Closed, models: string[], warn: (message: string) => void) {
  if (models.length < 2) return undefined;
  const findings = closed.flatMap(([question_index, { text, answers }]) => {
    const units = [...groupBy(answers, ({ persona }) => persona).values()].filter((unit) => unit.length > 1);
    if (units.length < 2) return [];
    const ratings = units.map((unit) => unit.map(({ category }) => category));
    const alpha = krippendorffAlpha(ratings, "nominal").estimate;
    const tops = [...groupBy(answers, ({ model }) => model)].map(([model, own]) => ({ model, top: topCategory(own) }));
    const usual = commonest(tops.map(({ top }) => top));
    const divergent_models = tops.filter(({ top }) => top !== usual).map(({ model }) => model);
    const top_choice_agreement = divergent_models.length === 0;
    return {
      question_index,
      question_text: text,
      alpha,
      level: levelOf(alpha),
      top_choice_agreement,
      divergent_models,
    };
  });
  if (findings.length === 0) {
    warn("Agreement between models needs the same personas to answer a closed question on each, as in a blend.");
    return undefined;
  }
  const alphas = findings.flatMap(({ alpha }) => alpha ?? []);
  const overall_alpha = alphas.length > 0 ? alphas.reduce((a, b) => a + b) / alphas.length : null;
  return {
    overall_alpha,
    overall_level: levelOf(overall_alpha),
    n_convergent: alphas.filter((alpha) => alpha >= 0.6).length,
    n_divergent: alphas.filter((alpha) => alpha < 0.4).length,
    n_models: models.length,
    model_names: models,
    findings,
  };
}

/** Groups the personas by the share of closed questions that they answer differently. */
export function clustersOf(closed: Closed, warn: (message: string) => void) {
  const byQuestion = closed.map(([, { answers }]) => groupBy(answers, ({ persona }) => persona));
  const names = new Map(closed.flatMap(([, { answers }]) => answers.map(({ persona, name }) => [persona, name])));
  if (names.size < CLUSTERED.least || names.size > CLUSTERED.most) {
    warn(
      `Clusters need ${CLUSTERED.least} to ${CLUSTERED.most} personas with closed answers. There are ${names.size}.`,
    );
    return undefined;
  }
  const personas = [...names].map(([id, name]) => {
    return { name, answers: byQuestion.map((answered) => topCategory(answered.get(id) ?? [])) };
  });
  const distances = personas.map((a) => Float64Array.from(personas, (b) => disagreement(a.answers, b.answers)));
  const found = bestClustering(distances);
  if (!found || found.silhouette <= NO_STRUCTURE) warn("The personas fall into no distinct clusters.");
  if (!found) return undefined;
  const clusters = found.clusters.map((members, cluster_id) => {
    const dominant = (place: number) => commonest(members.flatMap((member) => personas[member]!.answers[place] ?? []));
    return {
      cluster_id,
      size: members.length,
      persona_names: members.map((member) => personas[member]!.name),
      dominant_responses: Object.fromEntries(closed.map(([index], place) => [index, dominant(place)])),
    };
  });
  return { n_clusters: clusters.length, silhouette_score: found.silhouette, clusters };
}

/** Among the questions that both answered. */
function disagreement(a: (string | undefined)[], b: (string | undefined)[]): number {
  let [shared, differing] = [0, 0];
  for (let place = 0; place < a.length; place++) {
    if (a[place] === undefined || b[place] === undefined) continue;
    shared++;
    if (a[place] !== b[place]) differing++;
  }
  return shared === 0 ? 1 : differing / shared;
}
