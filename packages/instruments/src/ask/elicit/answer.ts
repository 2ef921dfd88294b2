import { askUsable, type Simulator, weightedIndex } from "@sondage/core";
import type { OpenItem } from "../../items/open.ts";
import { readJson } from "../../parse/json-schema.ts";
import type { Answer } from "../../response.ts";
import { envelopeOf } from "../envelope.ts";
import type { Posed } from "../pose.ts";
import type { Respondent } from "../respondent.ts";
import type { Session } from "../session.ts";
import type { Elicitation } from "./elicitation.ts";

/** Has a second call record an open answer in the item's schema. The prose stands even if that fails. */
async function extracted(answer: Answer, posed: Posed, { key, model }: Respondent, session: Session): Promise<Answer> {
  const schema = (posed.question.item as OpenItem).extract!;
  const envelope = envelopeOf(schema);
  const values = { question: posed.view.text, answer: answer.response!, schema: JSON.stringify(schema) };
  const messages = [{ role: "user" as const, content: session.say("extraction", values) }];
  const outcome = await askUsable(
    session.runner,
    {
      key: [...key, posed.question.id, "extract"],
      model,
      request: { kind: "chat", messages, schema: envelope.schema, max_tokens: 800 },
    },
    (text) => readJson(envelope.open(text), schema),
  );
  if (outcome.status === "valid") return { ...answer, value: outcome.value };
  return { ...answer, note: "The answer could not be recorded in the schema given under extract." };
}

/** The most often that the demo model picks an option that ends the interview. */
const ENDING_CHANCE = 0.1;

/** A demo in which most refuse their consent would show nothing of the questionnaire. */
function persevering(simulator: Simulator, { question, offers }: Posed): Simulator {
  const endings = question.endings();
  if (endings.size === 0) return simulator;
  const ends = (text: string) => offers.some((offer) => offer.text === text && endings.has(offer.option.label));
  const pick: Simulator["pick"] = (topic, texts, ordered) => {
    const chances = simulator.probabilities(topic, texts, ordered);
    const ending = chances.reduce((sum, chance, index) => sum + (ends(texts[index]!) ? chance : 0), 0);
    if (ending <= ENDING_CHANCE || texts.every(ends)) return simulator.pick(topic, texts, ordered);
    const factor = (text: string) => (ends(text) ? ENDING_CHANCE / ending : (1 - ENDING_CHANCE) / (1 - ending));
    return weightedIndex(
      chances.map((chance, index) => chance * factor(texts[index]!)),
      simulator.random,
    );
  };
  return { ...simulator, pick };
}

/** One answer, as the item's type defines it. */
export const oneAnswer: Elicitation = {
  task: (question, view) => question.type.task(view),
  read: (given, { question, view }) => question.type.parse(given, view),
  simulate(simulator, posed) {
    const { question, view, tailoring } = posed;
    if (!tailoring?.simulate) return question.type.simulate?.(persevering(simulator, posed), view);
    const { declared } = view.menu;
    const offered = declared.map(({ option }) => option.label);
    return declared[offered.indexOf(tailoring.simulate(simulator, offered))]!.value;
  },
  complete: (answer, posed, respondent, session) =>
    (posed.question.item as OpenItem).extract ? extracted(answer, posed, respondent, session) : answer,
};
