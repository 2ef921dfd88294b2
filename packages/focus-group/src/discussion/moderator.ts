import { countWords, sentences, terms } from "@sondage/coding";
import { askUsable, type Hint, type Outcome } from "@sondage/core";
import type { GuideEntry } from "../guide.ts";
import { isContribution, type Turn } from "../transcript.ts";
import { moderatorMessages, REPLY_TOKENS } from "./context.ts";
import { demoProbe, demoSummary } from "./demo.ts";
import { parseSpeech } from "./parse.ts";
import { addTurn, currentRound, nextKey, type Room, roundTurns } from "./room.ts";

const QUESTION = /[?？؟]/;
/** Lines after the question are a note to the researcher, or an answer made up for the participant. */
const AFTERTHOUGHT = /(?<=[?？؟]) *\r?\n.*/s;
const QUIET_ROUNDS = 2;
const LONGEST_PROBE_WORDS = 60;

function askModerator(room: Room, purpose: string, task: string, demo: Hint["reply"]): Promise<Outcome<string | null>> {
  return askUsable(
    room.runner,
    {
      key: nextKey(room, purpose),
      model: room.spec.moderator.model,
      request: { kind: "chat", messages: moderatorMessages(room, task), max_tokens: REPLY_TOKENS },
      hint: { reply: demo },
    },
    (text, reply) => parseSpeech(text, reply),
  );
}

/** Voices a guide entry. Unless asked to rephrase, it is read as written, so every group hears the same question. */
export async function voice(room: Room, { text }: GuideEntry): Promise<Turn> {
  if (text !== null && !room.spec.moderator.rephrase) return addTurn(room, { kind: "guide", text });
  const task = text === null ? room.say("sum_up") : room.say("rephrase", { text });
  const outcome = await askModerator(room, "voice", task, () => text ?? demoSummary(room.turns));
  const said = (outcome.status === "valid" ? outcome.value : null) ?? text;
  const unspoken = outcome.status === "valid" ? "skipped" : outcome.status;
  return addTurn(room, { kind: "guide", text: said ?? "", status: said === null ? unspoken : "valid" }, outcome.reply);
}

/** The name that comes first in a text: in full, or else by a first name that only one person has. */
function firstNamed(text: string, names: string[]): string | undefined {
  const spoken = ` ${terms(text).join(" ")} `;
  const firstName = (name: string) => terms(name)[0];
  const places = names.flatMap((name) => {
    const isOnly = names.filter((other) => firstName(other) === firstName(name)).length === 1;
    const at = spoken.indexOf(` ${isOnly ? firstName(name) : terms(name).join(" ")} `);
    return at < 0 ? [] : [{ name, at }];
  });
  return places.sort((a, b) => a.at - b.at || b.name.length - a.name.length)[0]?.name;
}

function unusableProbe(room: Room): undefined {
  room.warnings.add("The moderator's model gave no usable probe on some questions.");
}

/** A follow-up to someone who spoke on this question, unless the moderator sees no need for one. */
export async function probe(room: Room): Promise<Turn | undefined> {
  const heard = roundTurns(room).filter(isContribution);
  if (heard.length === 0) return undefined;
  const names = [...new Set(heard.map((turn) => turn.speaker))];
  const task = room.say("probe", { names: names.join(" or ") });
  const outcome = await askModerator(room, "probe", task, (simulator) => demoProbe(simulator, heard));
  if (outcome.status !== "valid") return unusableProbe(room);
  if (outcome.value === null) return undefined;
  const text = outcome.value.replace(AFTERTHOUGHT, "");
  const named = firstNamed(text, names);
  // "Ann: …" carries the transcript on in her voice, unless a question follows at once.
  const isInTheirVoice = named !== undefined && text.replaceAll("*", "").startsWith(`${named}:`);
  const asksSomething = isInTheirVoice
    ? QUESTION.test(sentences(text)[0]!)
    : named !== undefined || QUESTION.test(text);
  // Anything but a short question is a speech, and would put the moderator's own views into the room.
  if (!asksSomething || countWords(text) > LONGEST_PROBE_WORDS) return unusableProbe(room);
  return addTurn(room, { kind: "probe", text, addressed: named ?? heard.at(-1)!.speaker }, outcome.reply);
}

/** Invites the least heard of those who had no turn on the last two questions, or on this one if it met silence. */
export function invite(room: Room): Turn | undefined {
  const unanswered = !roundTurns(room).some(isContribution);
  const asked = room.turns.filter((turn) => turn.kind === "guide" && room.guide[turn.round - 1]!.replies !== 0);
  const since = unanswered ? currentRound(room) : (asked.at(-QUIET_ROUNDS)?.round ?? 0);
  const turnsOf = (name: string) => room.turns.filter((turn) => turn.speaker === name);
  const [addressed] = room.group.participants
    .map(({ name }) => name)
    .filter((name) => turnsOf(name).every((turn) => turn.round < since))
    .sort((a, b) => turnsOf(a).length - turnsOf(b).length);
  if (addressed === undefined) return undefined;
  const text = room.say("invitation", { name: addressed, question: roundTurns(room)[0]!.text });
  return addTurn(room, { kind: "invitation", text, addressed });
}
