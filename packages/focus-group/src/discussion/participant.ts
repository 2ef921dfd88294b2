import { firstTokens, replySchema, sentences } from "@sondage/coding";
import { askUsable, type Key, type Outcome, type Simulator } from "@sondage/core";
import { z } from "zod";
import type { Participant } from "../seating.ts";
import { isSpoken, type Turn } from "../transcript.ts";
import { asHeard, participantMessages, REPLY_TOKENS } from "./context.ts";
import { demoSpeech } from "./demo.ts";
import { parseRating, parseSpeech } from "./parse.ts";
import { addTurn, nextKey, openQuestion, type Room } from "./room.ts";

const REMINDED_TURNS = 3;
const REMINDER_TOKENS = 50;
const RECAP_TOKENS = 100;
const RATING_TOKENS = 24;
const ratingSchema = replySchema({ rating: z.number() });

/** Who they are and what was asked come again at the end, or small models take on the last speaker's life. */
function speakingTask(room: Room, { name, persona }: Participant): string {
  const own = room.turns.filter((turn) => turn.speaker === name && isSpoken(turn)).slice(-REMINDED_TURNS);
  const points = own.map((turn) => firstTokens(sentences(asHeard(room, turn.text))[0] ?? "", REMINDER_TOKENS));
  const reminder = points.length > 0 ? [room.say("already_said", { points: points.join(" / ") })] : [];
  const [who, question] = [persona.text, openQuestion(room)].map((text) =>
    firstTokens(asHeard(room, text), RECAP_TOKENS),
  );
  return [...reminder, room.say("speak", { name, persona: who!, question: question! })].join("\n");
}

/** Gives someone the floor. Silence, a refusal and an unusable reply are recorded as turns with no text. */
export async function speak(room: Room, participant: Participant, kind: "reply" | "answer"): Promise<Turn> {
  const { name, persona } = participant;
  const messages = participantMessages(room, participant, speakingTask(room, participant));
  const outcome = await askUsable(
    room.runner,
    {
      key: nextKey(room, "speak", persona.id),
      model: persona.model,
      request: { kind: "chat", messages, max_tokens: REPLY_TOKENS },
      hint: { persona, reply: (simulator) => demoSpeech(simulator, room, name) },
    },
    (text, reply) => parseSpeech(text, reply, name),
  );
  const text = outcome.status === "valid" ? outcome.value : "";
  const status = text === null ? "skipped" : outcome.status;
  return addTurn(room, { kind, speaker: name, text: text ?? "", status }, outcome.reply);
}

interface Question {
  key: Key;
  task: string;
  scale: [low: number, high: number];
  demo(simulator: Simulator): number;
}

/** Asks someone for a number, on their own model. It never enters the transcript. */
export function askInPrivate(room: Room, participant: Participant, question: Question): Promise<Outcome<number>> {
  const { persona } = participant;
  const [low, high] = question.scale;
  const messages = participantMessages(room, participant, question.task);
  return askUsable(
    room.runner,
    {
      key: [...room.key, ...question.key, persona.id],
      model: persona.model,
      request: { kind: "chat", messages, schema: ratingSchema, max_tokens: RATING_TOKENS },
      hint: {
        persona,
        reply: (simulator) => String(Math.min(high, Math.max(low, Math.round(question.demo(simulator))))),
      },
    },
    (text) => parseRating(text, low, high),
  );
}
