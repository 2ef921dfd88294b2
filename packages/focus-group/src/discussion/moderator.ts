import { terms } from "@sondage/coding";
import { askUsable, type Hint, type Outcome, type Parsed } from "@sondage/core";
import type { GuideEntry } from "../guide.ts";
import { isContribution, type Turn } from "../transcript.ts";
import { moderatorMessages, REPLY_TOKENS } from "./context.ts";
import { demoProbe, demoSummary } from "./demo.ts";
import { parseSpeech } from "./parse.ts";
import { addTurn, currentRound, nextKey, type Room, roundTurns } from "./room.ts";

const QUIET_ROUNDS = 2;

interface Request {
  purpose: string;
  task: string;
  demo: Hint["reply"];
  /** What is wrong with these words, if anything. */
  problemWith?(said: string): string | undefined;
}

function askModerator(room: Room, request: Request): Promise<Outcome<string | null>> {
  return askUsable(
    room.runner,
    {
      key: nextKey(room, request.purpose),
      model: room.spec.moderator.model,
      request: { kind: "chat", messages: moderatorMessages(room, request.task), max_tokens: REPLY_TOKENS },
      hint: { reply: request.demo },
    },
    (text, reply): Parsed<string | null> => {
      const parsed = parseSpeech(text, reply);
      const problem = "value" in parsed && parsed.value !== null && request.problemWith?.(parsed.value);
      return problem ? { problem } : parsed;
    },
  );
}

/** Voices a guide entry. Unless asked to rephrase, it is read as written, so every group hears the same question. */
export async function voice(room: Room, { text }: GuideEntry): Promise<Turn> {
  if (text !== null && !room.spec.moderator.rephrase) return addTurn(room, { kind: "guide", text });
  const task = text === null ? room.say("sum_up") : room.say("rephrase", { text });
  const outcome = await askModerator(room, { purpose: "voice", task, demo: () => text ?? demoSummary(room.turns) });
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

/** A follow-up to someone who spoke on this question, unless the moderator sees no need for one. */
export async function probe(room: Room): Promise<Turn | undefined> {
  const heard = roundTurns(room).filter(isContribution);
  if (heard.length === 0) return undefined;
  const names = [...new Set(heard.map((turn) => turn.speaker))];
  const outcome = await askModerator(room, {
    purpose: "probe",
    task: room.say("probe", { names: names.join(" or ") }),
    demo: (simulator) => demoProbe(simulator, heard),
    problemWith: (said) => (/[?？؟]/.test(said) ? undefined : "Ask one short question, or write PASS."),
  });
  if (outcome.status !== "valid") room.warnings.add("The moderator's model gave no usable probe on some questions.");
  if (outcome.status !== "valid" || outcome.value === null) return undefined;
  const addressed = firstNamed(outcome.value, names) ?? heard.at(-1)!.speaker;
  return addTurn(room, { kind: "probe", text: outcome.value, addressed }, outcome.reply);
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
  return addTurn(room, { kind: "invitation", text: room.say("invitation", { name: addressed }), addressed });
}
