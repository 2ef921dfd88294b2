// Studies on the demo model, as files in the working folder, and saved runs of them.
import { existsSync, writeFileSync } from "node:fs";
import { range } from "../../packages/core/dist/index.js";
import { readStudy, runStudy } from "../../packages/study/dist/index.js";
import { attributes } from "./inputs.mjs";

export const PERSONAS = 300;

const options = ["Fares", "Frequency", "Safety", "Comfort", "Night service"];

export const instrument = {
  experiments: [
    {
      id: "offer",
      factors: { fare: ["$1", "$2", "$3"], wait: ["five", "twenty"] },
      text: "A bus costs {fare}, and comes every {wait} minutes.",
    },
  ],
  items: [
    ...range(3).map((i) => ({ id: `agree${i}`, type: "likert", text: `Statement ${i + 1} about the buses.` })),
    { id: "first", type: "choice", text: "What should improve first?", options },
    { id: "all", type: "multi", text: "Which of these matter to you?", options },
    { id: "order", type: "ranking", text: "Put these in order.", options },
    { id: "trips", type: "number", text: "How many trips do you make in a month?" },
    { id: "ride", type: "rating", text: "How likely are you to ride?", min: 1, max: 7, experiment: "offer" },
    { id: "fair", type: "choice", text: "Is that fair?", options: ["Yes", "No"], experiment: "offer" },
    { id: "why", type: "open", text: "What would make you trust the service?" },
  ],
};

const panel = (n) => ({ personas: "us-adults", n });

const studies = {
  survey: (n) => ({ panel: panel(n), instrument }),
  conjoint: (n) => ({
    kind: "conjoint",
    panel: panel(n),
    conjoint: { question: "Which?", attributes, price: "price" },
  }),
  materials: (n) => ({
    kind: "materials",
    factors: { frame: ["economic", "moral"] },
    generate: { prompt: "Argue for a car-free street on {frame} grounds.", versions: n / 2 },
    dimensions: { money: "How much is it about money?", duty: "How much is it about duty?" },
    targets: { economic: "money", moral: "duty" },
  }),
};

export function studyFile(n, kind = "survey") {
  const path = `${kind}-${n}.json`;
  if (!existsSync(path)) writeFileSync(path, JSON.stringify({ seed: 1, model: "demo", ...studies[kind](n) }));
  return path;
}

export async function runInto(out, path) {
  return runStudy(await readStudy(path), { out, maxCalls: Number.POSITIVE_INFINITY });
}

/** The folder of the survey's run, which is made once. */
export async function savedRun(n) {
  const folder = `survey-${n}.run`;
  if (!existsSync(folder)) await runInto(folder, studyFile(n));
  return folder;
}

/** A job on that run. */
export const onRun = (prepare) => [PERSONAS, "personas", async (n) => prepare(await savedRun(n), n)];
