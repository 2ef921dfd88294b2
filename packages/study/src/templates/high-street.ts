import { normalDraw, randomFor, range } from "@sondage/core";
import { toCsv } from "@sondage/tables";
import { highStreetTexts } from "./high-street-texts.ts";
import type { Template } from "./template.ts";

const TARGETS = { economic: "money", moral: "duty", health: "wellbeing" };
const OFF_FRAME = "moral.resident.4";

const texts = Object.entries(highStreetTexts).flatMap(([frame, speakers]) =>
  Object.entries(speakers).flatMap(([speaker, versions]) =>
    versions.map((text, i) => ({ material_id: `${frame}.${speaker}.${i + 1}`, frame, speaker, text })),
  ),
);

/** Two made-up coders, who see the frames less sharply than the demo model does, and notice the text that is off its frame. */
function simulatedRatings(): object[] {
  return texts.flatMap(({ material_id, frame, speaker }) =>
    Object.entries(TARGETS).flatMap(([target, dimension]) =>
      range(2).map((coder) => {
        const centre = target === frame && material_id !== OFF_FRAME ? 5.6 : 2.6;
        const drawn =
          centre + 0.3 * coder + 0.55 * normalDraw(randomFor(["high street", material_id, dimension, coder]));
        const rating = Math.min(7, Math.max(1, Math.round(drawn)));
        return { material_id, frame, speaker, rater: `simulated_${coder + 1}`, dimension, rating, simulated: true };
      }),
    ),
  );
}

export const highStreet: Template = {
  description: "24 finished vignettes, through all three tiers",
  study: `kind: materials
title: Three arguments for a car-free high street
seed: 110
model: demo

# Three frames by two speakers, in four versions each. Two texts name their own frame, for the checks to find.
texts: {file: vignettes.csv, condition: [frame, speaker]}

dimensions:
  money: How much does the speaker argue from money, trade or jobs?
  duty: How much does the speaker argue from fairness or duty?
  wellbeing: How much does the speaker argue from illness, injury or fitness?
targets: {economic: money, moral: duty, health: wellbeing}
equivalence_bound: 1 # a difference of under one scale point is taken as negligible
raters:
  personas: [a retired teacher, a delivery driver, a nursing student]

# These stand in for people's ratings. They are simulated, and no person gave them.
human_ratings: simulated-ratings.csv
`,
  get files() {
    return {
      "vignettes.csv": toCsv(texts.map((text) => ({ ...text, synthetic: true }))),
      "simulated-ratings.csv": toCsv(simulatedRatings()),
    };
  },
};
