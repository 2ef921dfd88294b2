import { askUsable, range } from "@sondage/core";
import { menuOf, plainOption } from "../parse/menu.ts";
import { readOne } from "../parse/options.ts";
import { type Sentiment, sentiments } from "../spec/condition.ts";
import { envelopeOf } from "./envelope.ts";
import type { Respondent } from "./respondent.ts";
import type { Session } from "./session.ts";

const offers = sentiments.map((label) => ({ text: label, option: plainOption(label) }));
const menu = menuOf(offers, range(offers.length), false);
const envelope = envelopeOf({ type: "string", enum: [...sentiments] });

async function classify(id: string, { recorded, key, model }: Respondent, { runner, say }: Session): Promise<void> {
  const known = recorded.get(id);
  if (!known?.answer) return;
  const content = say("sentiment", { question: known.text!, answer: known.answer.response! });
  const outcome = await askUsable(
    runner,
    {
      key: [...key, id, "sentiment"],
      model,
      request: { kind: "chat", messages: [{ role: "user", content }], schema: envelope.schema, max_tokens: 32 },
    },
    (text) => readOne(envelope.open(text), menu),
  );
  known.sentiment = outcome.status === "valid" ? (outcome.value.option.label as Sentiment) : "neutral";
}

/** Has the persona's model classify an answer's tone, once however many conditions test it. */
export function recordSentiment(id: string, respondent: Respondent, session: Session): Promise<void> {
  const { tones } = respondent;
  if (!tones.has(id)) tones.set(id, classify(id, respondent, session));
  return tones.get(id)!;
}
