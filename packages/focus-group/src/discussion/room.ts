import type { Key, Reply, Runner } from "@sondage/core";
import type { GuideEntry } from "../guide.ts";
import type { Say } from "../prompts.ts";
import type { Group, Participant } from "../seating.ts";
import type { FocusGroupSpec } from "../spec.ts";
import { MODERATOR, type Turn, turnId } from "../transcript.ts";
import type { Flow } from "./flows.ts";

/** What all the groups of a study share. */
export interface Study {
  spec: FocusGroupSpec;
  runner: Runner;
  say: Say;
  seed: number;
  flow?: Flow;
}

/** How much someone wished to answer a question, from 0 to 10; `null` if they gave no usable number. */
export interface Wish {
  round: number;
  speaker: string;
  wish: number | null;
}

/** One discussion in progress. What happens next follows from `turns`, so a replay can start from any history. */
export interface Room extends Study {
  group: Group;
  guide: GuideEntry[];
  /** Starts the key of every call and draw in this discussion. */
  key: Key;
  turns: Turn[];
  wishes: Wish[];
  /** The first `covered` turns no longer fit the window, and `summary` stands in for them. */
  memory: { summary: string; covered: number };
  warnings: Set<string>;
}

export function openRoom(study: Study, guide: GuideEntry[], group: Group, key: Key): Room {
  return {
    ...study,
    guide,
    group,
    key,
    turns: [],
    wishes: [],
    memory: { summary: "", covered: 0 },
    warnings: new Set(),
  };
}

export const currentRound = (room: Room): number => room.turns.at(-1)?.round ?? 0;

export const roundTurns = (room: Room): Turn[] => room.turns.filter((turn) => turn.round === currentRound(room));

/** What the next speaker answers: the probe just asked, or else the guide's question. */
export function openQuestion(room: Room): string {
  const last = room.turns.at(-1)!;
  return (last.kind === "probe" ? last : roundTurns(room)[0]!).text;
}

/** The key of a call or draw for the turn that comes next. */
export const nextKey = (room: Room, ...purpose: Key): Key => [...room.key, room.turns.length + 1, ...purpose];

export function participantNamed(room: Room, name: string | null): Participant | undefined {
  return room.group.participants.find((participant) => participant.name === name);
}

type Said = Pick<Turn, "kind" | "text"> & Partial<Pick<Turn, "speaker" | "status" | "addressed">>;

/** Appends a turn, by the moderator unless it names a speaker. A guide entry starts a new round. */
export function addTurn(room: Room, said: Said, reply?: Reply): Turn {
  const number = room.turns.length + 1;
  const round = currentRound(room) + Number(said.kind === "guide");
  const turn: Turn = {
    id: turnId(room.group.id, number),
    number,
    round,
    phase: room.guide[round - 1]!.phase,
    speaker: MODERATOR,
    is_moderator: said.speaker === undefined,
    status: "valid",
    addressed: null,
    ...said,
    response_text: reply?.text ?? null,
    provider: reply?.provider ?? null,
    model: reply?.model ?? null,
    finish: reply?.finish ?? null,
    input_tokens: reply?.usage.input_tokens ?? null,
    output_tokens: reply?.usage.output_tokens ?? null,
  };
  room.turns.push(turn);
  return turn;
}
