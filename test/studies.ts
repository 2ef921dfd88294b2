import { randomFor, range } from "@sondage/core";

const WAYS = ["tram", "bike", "car"];

export const residents = (count) => ({
  personas: range(count).map((index) => ({ name: `Resident ${index}` })),
  template: "{name}",
});

/** Each request depends on the answers before it, so one wrong or lost reply changes the rows. */
export const branchingSurvey = (model) => ({
  seed: 110,
  model,
  panel: residents(50),
  instrument: {
    memory: "full",
    items: [
      { id: "way", type: "choice", text: "How do you travel?", options: WAYS },
      { id: "why", type: "open", text: "Why by {answers.way}?", show_if: { item: "way", equals: "tram" } },
      { id: "next", type: "choice", text: "And next year?", options: WAYS },
    ],
  },
});

/** It depends only on the request. One reply in ten is unusable, so that asking again is disturbed too. */
export function travelAnswer({ text }) {
  const random = randomFor([text]);
  return random() < 0.1 ? "eleven" : WAYS[Math.floor(random() * 3)];
}
