import { firstTokens, replySchema, sentences } from "@sondage/coding";
import { askUsable, type Key, type Outcome, type Simulator } from "@sondage/core";
import { z } from "zod";
import { threeWordRuns } from "../analysis/language.ts";
import type { Participant } from "../seating.ts";
import { isContribution, isSpoken, MODERATOR, type Turn } from "../transcript.ts";
import { asHeard, participantMessages, REPLY_TOKENS } from "./context.ts";
import { demoSpeech } from "./demo.ts";
import { parseRating, parseSpeech } from "./parse.ts";
import { addTurn, nextKey, openQuestion, type Room, roundTurns } from "./room.ts";

const REMINDED_TURNS = 3;
const REMINDER_TOKENS = 50;
const RECAP_TOKENS = 100;
const COPIED_RUNS = 20;
const COMPARED_TURNS = 20;
const COPY_WARNING =
  "Some replies copied an earlier turn, and were asked for again with only the question in view. " +
  "Those speakers did not hear the others: use a more capable model.";
const RATING_TOKENS = 24;
const ratingSchema = replySchema({ rating: z.number() });

/** Who they are and what was asked come again at the end, or small models take on the last speaker's life. */
function speakingTask(room: Room, { name, persona }: Participant): string {
  const [who, question] = [persona.text.replaceAll("\n", "; "), openQuestion(room)].map((text) =>
    firstTokens(asHeard(room, text), RECAP_TOKENS),
  );
  const asking = (task: string) => room.say("speak", { name, persona: who!, question: question!, task });
  // A probe asks for more on a point, so it must not come with a warning off that point.
  const { kind, addressed } = room.turns.at(-1)!;
  if (kind === "probe" && addressed === name) return asking(room.say("speak_further"));
  const own = room.turns.filter((turn) => turn.speaker === name && isSpoken(turn)).slice(-REMINDED_TURNS);
  const points = own.map((turn) => firstTokens(sentences(asHeard(room, turn.text))[0] ?? "", REMINDER_TOKENS));
  const reminder = points.length > 0 ? [room.say("already_said", { points: points.join(" / ") })] : [];
  return [...reminder, asking(room.say("speak_anew"))].join("\n");
}

function askToSpeak(room: Room, participant: Participant, key: Key): Promise<Outcome<string | null>> {
  const { name, persona } = participant;
  const others = [MODERATOR, ...room.group.participants.map((each) => each.name)].filter((each) => each !== name);
  const messages = participantMessages(room, participant, speakingTask(room, participant));
  return askUsable(
    room.runner,
    {
      key,
      model: persona.model,
      request: { kind: "chat", messages, max_tokens: REPLY_TOKENS },
      hint: { persona, reply: (simulator) => demoSpeech(simulator, room, name) },
    },
    (text, reply) => parseSpeech(text, reply, name, others),
  );
}

/** Whether most of a reply, and more than a stock phrase's worth, was said in a recent turn. */
function copiesEarlierTurn(room: Room, text: string): boolean {
  const runs = threeWordRuns(text);
  if (runs.length < COPIED_RUNS) return false;
  const recent = room.turns.slice(-COMPARED_TURNS).filter(isContribution);
  const heard = new Set(recent.flatMap((turn) => threeWordRuns(turn.text)));
  return runs.filter((run) => heard.has(run)).length >= Math.max(COPIED_RUNS, runs.length / 2);
}

/** Gives someone the floor. Silence, a refusal and an unusable reply are recorded as turns with no text. */
export async function speak(room: Room, participant: Participant, kind: "reply" | "answer"): Promise<Turn> {
  const key = nextKey(room, "speak", participant.persona.id);
  let outcome = await askToSpeak(room, participant, key);
  if (outcome.status === "valid" && copiesEarlierTurn(room, outcome.value ?? "")) {
    // A small model copies whatever it is shown, even when told not to, and a copy would pass for agreement.
    const turns = roundTurns(room).filter((turn) => turn.is_moderator);
    outcome = await askToSpeak({ ...room, turns, memory: { summary: "", covered: 0 } }, participant, [...key, "alone"]);
    room.warnings.add(COPY_WARNING);
  }
  const text = outcome.status === "valid" ? outcome.value : "";
  const status = text === null ? "skipped" : outcome.status;
  return addTurn(room, { kind, speaker: participant.name, text: text ?? "", status }, outcome.reply);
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
