import { type Random, randomFor, weightedIndex } from "@sondage/core";
import type { Participant } from "../seating.ts";
import { isContribution, type Turn } from "../transcript.ts";
import { mostEager } from "./desire.ts";
import { nextKey, type Room, roundTurns } from "./room.ts";

/** What a rule for taking turns can see. */
export interface Floor {
  participants: readonly Participant[];
  /** Those who may speak now: not whoever just did, nor anyone who has passed on this question. Never empty. */
  candidates: readonly Participant[];
  turns: readonly Turn[];
  /** Seeded for this turn. Draw from nothing else, or a resumed run will take another course. */
  random: Random;
}

/** Chooses the next speaker, or nobody, which ends the replies to this question. */
export type Flow = (floor: Floor) => Participant | undefined | Promise<Participant | undefined>;

function roundRobin({ participants, candidates, turns }: Floor): Participant | undefined {
  const last = turns.findLast((turn) => turn.kind === "reply");
  const next = participants.findIndex(({ name }) => name === last?.speaker) + 1;
  return [...participants.slice(next), ...participants].find((participant) => candidates.includes(participant));
}

/** Speaking spends a person's propensity, and each turn by someone else restores a share of it. */
function probabilistic({ candidates, turns, random }: Floor, { spec }: Room): Participant | undefined {
  const spoken = turns.filter(isContribution);
  const bases = new Map(Object.entries(spec.propensities));
  const propensities = candidates.map(({ name, persona }) => {
    const last = spoken.findLastIndex((turn) => turn.speaker === name);
    const restored = last < 0 ? 1 : Math.min(1, (spoken.length - 1 - last) * spec.recovery);
    return restored * (bases.get(name) ?? bases.get(persona.id) ?? 1);
  });
  return candidates[
    weightedIndex(propensities.some((each) => each > 0) ? propensities : candidates.map(() => 1), random)
  ];
}

const FLOWS = { round_robin: roundRobin, probabilistic, desire_based: mostEager };

/** Who replies next to the current question, if anyone. */
export async function nextSpeaker(room: Room): Promise<Participant | undefined> {
  const { participants } = room.group;
  const round = roundTurns(room);
  const passed = round.filter((turn) => !isContribution(turn)).map((turn) => turn.speaker);
  const justSpoke = round.findLast(isContribution)?.speaker;
  const candidates = participants.filter(({ name }) => name !== justSpoke && !passed.includes(name));
  if (candidates.length === 0) return undefined;
  const floor = { participants, candidates, turns: room.turns, random: randomFor(nextKey(room, "flow")) };
  return room.flow ? room.flow(floor) : FLOWS[room.spec.flow](floor, room);
}

/** Who is next in a go-round. It starts one seat further on each time, so nobody always sets the tone. */
export function nextInGoRound(room: Room): Participant | undefined {
  const { participants } = room.group;
  const round = roundTurns(room);
  const earlier = room.guide.slice(0, round[0]!.round - 1).filter((entry) => entry.replies === "all");
  const start = earlier.length % participants.length;
  return [...participants.slice(start), ...participants].find(({ name }) =>
    round.every((turn) => turn.speaker !== name),
  );
}
