import { firstTokens, tokensIn, withoutControlTokens } from "@sondage/coding";
import { fold, InputError, type Message } from "@sondage/core";
import type { Group, Participant } from "../seating.ts";
import { isSpoken, MODERATOR, type Turn } from "../transcript.ts";
import type { Room, Study } from "./room.ts";

export const REPLY_TOKENS = 300;
export const SUMMARY_TOKENS = 400;
const TASK_TOKENS = 500;
/** Every call pays for the whole history, so it is bounded even where the window is large. */
const MOST_HISTORY_TOKENS = 12_000;
const LEAST_HISTORY_TOKENS = 200;
const ROLES = [MODERATOR, "system", "assistant", "user", "human"];

function participantSystem({ spec, say }: Study, { name, persona }: Participant): string {
  const style = persona.attributes.speaking_style;
  const rules = [
    ...(style ? [say("participant_style", { style })] : []),
    spec.rules ?? say("participant_rules"),
    ...(spec.ai_disclosure === "none" ? [] : [say(`ai_${spec.ai_disclosure}`)]),
  ];
  return say("participant", { name, topic: spec.topic, persona: persona.text, rules: rules.join("\n") });
}

export function moderatorSystem({ spec, say }: Study): string {
  const purpose = spec.purpose ? say("moderator_purpose", { purpose: spec.purpose }) : "";
  return say("moderator", { topic: spec.topic, purpose, rules: spec.moderator.rules ?? say("moderator_rules") });
}

/** The tokens of history that everyone's model can take. Asking again sends a reply back, so two must fit. */
export function historyTokens(room: Study & Pick<Room, "group">): number {
  const speakers = [
    { name: MODERATOR, model: room.spec.moderator.model, system: moderatorSystem(room) },
    ...room.group.participants.map((each) => ({
      ...each,
      model: each.persona.model,
      system: participantSystem(room, each),
    })),
  ];
  const free = speakers.map(({ name, model, system }) => {
    const { context_tokens: window, model: id } = room.runner.describe(model);
    const left = window - tokensIn(system) - SUMMARY_TOKENS - TASK_TOKENS - 2 * REPLY_TOKENS;
    if (left >= LEAST_HISTORY_TOKENS) return left;
    throw new InputError(
      `The ${window}-token window of ${id} leaves ${name} no room for a discussion. Shorten the persona, or use a larger model.`,
    );
  });
  return Math.min(MOST_HISTORY_TOKENS, ...free);
}

/** Speech as others are shown it: on one line, with nothing that could pass for a new speaker or a chat role. */
export function asHeard(room: Room, text: string): string {
  const labels = [...ROLES, ...room.group.participants.map(({ name }) => name)].map(fold);
  const line = withoutControlTokens(text).replace(/[\s\u0085]+/g, " ");
  return line.replace(/[:：]/g, (colon, at: number) => {
    const before = fold(line.slice(Math.max(0, at - 80), at)).replace(/[*_\])]{1,4}$/, "");
    const forged = labels.some((label) => before.endsWith(label) && !/\p{L}/u.test(before.at(-label.length - 1) ?? ""));
    return forged ? " –" : colon;
  });
}

interface Line {
  speaker: string;
  text: string;
}

/** Every prompt repeats the earlier turns, so each text is made safe once for its group. */
const heardIn = new WeakMap<Group, Map<string, string>>();

/** The spoken turns as they go into a prompt. No single one may fill more than half of the history. */
export function linesOf(room: Room, turns: readonly Turn[], budget = historyTokens(room)): Line[] {
  if (!heardIn.has(room.group)) heardIn.set(room.group, new Map());
  const heard = heardIn.get(room.group)!;
  return turns.filter(isSpoken).map(({ speaker, text }) => {
    if (!heard.has(text)) heard.set(text, asHeard(room, text));
    return { speaker, text: firstTokens(heard.get(text)!, budget / 2) };
  });
}

export const labelled = ({ speaker, text }: Line): string => `${speaker}: ${text}`;

function withSummary(room: Room, system: string): string {
  const { summary } = room.memory;
  return summary ? `${system}\n\n${room.say("summary_so_far", { summary })}` : system;
}

const recent = (room: Room): Turn[] => room.turns.slice(room.memory.covered);

/** Providers want the roles to alternate, starting with the user's. */
function alternating(messages: Message[]): Message[] {
  const merged: Message[] = [];
  for (const message of messages) {
    const last = merged.at(-1);
    if (last?.role === message.role) last.content += `\n\n${message.content}`;
    else merged.push({ ...message });
  }
  return merged;
}

export function participantMessages(room: Room, participant: Participant, task: string): Message[] {
  const system = withSummary(room, participantSystem(room, participant));
  const lines = linesOf(room, recent(room));
  if (room.spec.message_mode === "flat") {
    return [{ role: "user", content: [system, ...lines.map(labelled), task].join("\n\n") }];
  }
  const history = lines.map(
    (line): Message =>
      line.speaker === participant.name
        ? { role: "assistant", content: line.text }
        : { role: "user", content: labelled(line) },
  );
  if (history[0]?.role === "assistant") history.unshift({ role: "user", content: room.say("begins") });
  return alternating([{ role: "system", content: system }, ...history, { role: "user", content: task }]);
}

/** The moderator reads the turns as one transcript, its own among them. */
export function moderatorMessages(room: Room, task: string, turns = recent(room)): Message[] {
  return [
    { role: "system", content: withSummary(room, moderatorSystem(room)) },
    { role: "user", content: [...linesOf(room, turns).map(labelled), task].join("\n\n") },
  ];
}
