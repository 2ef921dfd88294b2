import { askUsable } from "@sondage/core";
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

/** One answer, as the item's type defines it. */
export const oneAnswer: Elicitation = {
  task: (question, view) => question.type.task(view),
  read: (given, { question, view }) => question.type.parse(given, view),
  simulate(simulator, { question, view, tailoring }) {
    if (!tailoring?.simulate) return question.type.simulate?.(simulator, view);
    const { declared } = view.menu;
    const offered = declared.map(({ option }) => option.label);
    return declared[offered.indexOf(tailoring.simulate(simulator, offered))]!.value;
  },
  complete: (answer, posed, respondent, session) =>
    (posed.question.item as OpenItem).extract ? extracted(answer, posed, respondent, session) : answer,
};
