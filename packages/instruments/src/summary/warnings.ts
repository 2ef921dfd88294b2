import { counted, type Estimate, listed } from "@sondage/core";
import type { SurveyAnswers } from "./answers.ts";

/** Fewer personas than this can agree by chance. */
const ENOUGH_TO_COLLAPSE = 20;
const COLLAPSED = 0.9;
/** Under this part of the first token's probability, the options' chances rest on little. */
const LOW_LABEL_MASS = 0.5;

function collapse({ items }: SurveyAnswers, estimates: Estimate[]): string[] {
  const single = new Map(items.flatMap(({ item }) => (item.shape === "single" ? [[item.id, item] as const] : [])));
  const ids = estimates.flatMap(({ quantity, term, group, estimate, n }) =>
    quantity === "share" && group === null && single.has(term) && n >= ENOUGH_TO_COLLAPSE && estimate! >= COLLAPSED
      ? term
      : [],
  );
  if (ids.length === 0) return [];
  const remedy = ids.some((id) => single.get(id)!.elicit === "answer")
    ? 'Set "elicit: distribution" to ask each persona for chances in place of one answer.'
    : "Try fuller personas, or blend several models.";
  return [
    `Answers collapsed onto one option (${COLLAPSED * 100}% or more) for ${listed(ids)}. Models vary less than people do. ${remedy}`,
  ];
}

function failingModels({ models }: SurveyAnswers): string[] {
  return models.flatMap(({ name, weight, counts: { valid, invalid, refused, failed } }) => {
    const asked = valid + invalid + refused + failed;
    if (models.length < 2 || valid * 2 >= asked) return [];
    if (valid === 0) return `${name} gave no valid answer, so the results leave it out.`;
    const consequence = weight === null ? "" : " Those few stand for its whole part of the blend.";
    return `${name} gave only ${valid} valid answers of ${asked}.${consequence}`;
  });
}

function lowLabelMass({ items }: SurveyAnswers): string[] {
  const ids = items.flatMap(({ item, valid }) => {
    const low = valid.filter(({ answer }) => answer.label_mass !== undefined && answer.label_mass < LOW_LABEL_MASS);
    return low.length * 2 > valid.length ? item.id : [];
  });
  if (ids.length === 0) return [];
  return [
    `Under half of the first token's probability fell on the options for ${listed(ids)}. Try "elicit: distribution".`,
  ];
}

/** What a reader should know about the answers before trusting the figures. */
export function answerWarnings(answers: SurveyAnswers, estimates: Estimate[]): string[] {
  const cut = `The reply ran into the output token limit in ${counted(answers.cutOff, "row")}. Raise "max_tokens" under "settings".`;
  return [
    ...collapse(answers, estimates),
    ...failingModels(answers),
    ...lowLabelMass(answers),
    ...(answers.cutOff > 0 ? [cut] : []),
    ...[...answers.notes].map(([note, count]) => `${note} (${counted(count, "row")})`),
  ];
}
