import { range } from "@sondage/core";
import { collectAnswers, pricing, treatmentEffects } from "../src/index.ts";

/** Persona `i`'s valid answer to the item `q`. */
export const answer = (i, fields) => ({
  persona_id: String(i),
  source_id: String(i),
  item_id: "q",
  status: "valid",
  weight: 1,
  replicate: 1,
  model: "m",
  provider: "p",
  ...fields,
});

/** An instrument whose arms have these numbers of texts. */
export function vignettes(texts) {
  const arms = Object.entries(texts).map(([arm, count]) => [arm, range(count).map((text) => `Text ${arm}${text}.`)]);
  return {
    experiments: [{ id: "e", arms: Object.fromEntries(arms) }],
    items: [{ id: "q", type: "number", text: "How much?", experiment: "e" }],
  };
}

export const effectsOf = (rows, instrument) => treatmentEffects(collectAnswers(rows, instrument));

export const pricesOf = (rows, instrument) => pricing(collectAnswers(rows, instrument));
