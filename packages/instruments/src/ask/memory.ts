import { tokensIn } from "@sondage/coding";
import type { Message } from "@sondage/core";
import type { Question, Shown } from "../plan/types.ts";
import type { Say } from "../prompts.ts";

/** One request and its reply, as a later question may remember them. */
export interface Turn {
  /** The question, without any stimulus. */
  asked: string;
  stimuli: Shown[];
  reply: string;
  /** Each question that it answered, and the answer in words. */
  said: { id: string; question: string; answer: string }[];
}

export interface Conversation {
  /** What follows the system message, ending with the new question. */
  messages: Message[];
  /** Earlier turns were cut down to notes. */
  compacted: boolean;
}

/** A cautious figure for an image, and for what frames a pair of messages. */
const IMAGE_TOKENS = 1600;
const FRAME_TOKENS = 12;
const SHORTEST_NOTE = 40;

/** The turns that a question remembers. Of a request that held several items, only the named ones remain. */
export function remembered(memory: Question["memory"], turns: (Turn | undefined)[]): Turn[] {
  if (memory.length === 0) return [];
  return turns.flatMap((turn) => {
    if (!turn || memory === "full") return turn ?? [];
    const named = turn.said.filter(({ id }) => memory.includes(id));
    if (named.length === turn.said.length) return turn;
    return named.map((said) => ({ asked: said.question, stimuli: turn.stimuli, reply: said.answer, said: [said] }));
  });
}

const sameStimulus = (a: Shown, b: Shown): boolean => a.text === b.text && a.image?.data === b.image?.data;

/** A stimulus is shown with the first question that refers to it, and not again. */
function messagesOf(turns: Turn[], next: Pick<Turn, "asked" | "stimuli">): Message[] {
  const seen: Shown[] = [];
  function question({ asked, stimuli }: typeof next): Message {
    const fresh = stimuli.filter((stimulus) => !seen.some((each) => sameStimulus(each, stimulus)));
    if (fresh.length === 0) return { role: "user", content: asked };
    seen.push(...fresh);
    const images = fresh.flatMap(({ image }) => image ?? []);
    const content = [...fresh.map(({ text }) => text), asked].filter(Boolean).join("\n\n");
    return { role: "user", content, ...(images.length > 0 && { images }) };
  }
  const earlier = turns.flatMap((turn): Message[] => [question(turn), { role: "assistant", content: turn.reply }]);
  return [...earlier, question(next)];
}

const sizeOf = (messages: Message[]): number =>
  messages.reduce(
    (sum, { content, images = [] }) => sum + tokensIn(content) + images.length * IMAGE_TOKENS + FRAME_TOKENS,
    0,
  );

const clipped = (text: string, length: number): string =>
  text.length > length ? `${[...text].slice(0, length).join("")}…` : text;

/** The answers as short notes that fit `room`. If even the shortest do not, the oldest go. */
function notesOf(turns: Turn[], room: number, say: Say): string {
  let said = turns.flatMap((turn) => turn.said);
  let length = 640;
  while (said.length > 0) {
    const lines = said.map(({ question, answer }) =>
      say("note", { question: clipped(question, length), answer: clipped(answer, length) }),
    );
    const notes = say("notes", { notes: lines.join("\n") });
    if (tokensIn(notes) <= room) return notes;
    if (length > SHORTEST_NOTE) length /= 2;
    else said = said.slice(Math.ceil(said.length / 8));
  }
  return "";
}

/** The messages for the next question, within `room` tokens: recent turns in full, and older ones as notes. */
export function conversation(
  turns: Turn[],
  next: Pick<Turn, "asked" | "stimuli">,
  room: number,
  say: Say,
): Conversation {
  const whole = messagesOf(turns, next);
  if (turns.length === 0 || sizeOf(whole) <= room) return { messages: whole, compacted: false };
  let older = 0;
  let recent = whole;
  while (older < turns.length && sizeOf(recent) > room / 2) {
    older += Math.ceil((turns.length - older) / 4);
    recent = messagesOf(turns.slice(older), next);
  }
  const notes = notesOf(turns.slice(0, older), room - sizeOf(recent), say);
  const [first, ...rest] = recent as [Message, ...Message[]];
  return {
    messages: [{ ...first, content: [notes, first.content].filter(Boolean).join("\n\n") }, ...rest],
    compacted: true,
  };
}
