import { needAll, normalDraw, shuffled } from "@sondage/core";
import type { Participant } from "../seating.ts";
import { isContribution, type Turn } from "../transcript.ts";
import type { Floor } from "./flows.ts";
import { askInPrivate } from "./participant.ts";
import { currentRound, type Room, roundTurns, type Wish } from "./room.ts";

/** What answering takes off a person's wish to answer the same question again. */
const SATED = 4;
/** What each earlier turn takes off their claim to the floor. */
const FAIRNESS = 1;
/** Stands in for the wish of someone who gave no usable number, so that they are neither silenced nor favoured. */
const MIDDLING = 5;

const timesHeard = (turns: readonly Turn[], name: string): number =>
  turns.filter((turn) => turn.speaker === name && isContribution(turn)).length;

/** How many people are asked for their wish: two for each reply, and not everyone where that leaves enough. */
export function shortlistSize(participants: number, replies: number): number {
  return Math.min(2 * replies, participants > replies + 1 ? participants - 1 : participants);
}

/** Wishes are asked once for a question, of the least heard, and not again before every turn. */
async function wishesFor(room: Room, { participants, turns, random }: Floor): Promise<Wish[]> {
  const round = currentRound(room);
  const known = room.wishes.filter((wish) => wish.round === round);
  if (known.length > 0) return known;

  const shortlist = shuffled(participants, random)
    .sort((a, b) => timesHeard(turns, a.name) - timesHeard(turns, b.name))
    .slice(0, shortlistSize(participants.length, Number(room.guide[round - 1]!.replies)));
  const wishes = await needAll(room.runner, shortlist, async (participant): Promise<Wish> => {
    const outcome = await askInPrivate(room, participant, {
      key: ["wish", round],
      task: room.say("wish", { name: participant.name }),
      scale: [0, 10],
      demo: (simulator) => 6 + simulator.taste("talking in a group") + 2 * normalDraw(simulator.random),
    });
    return { round, speaker: participant.name, wish: outcome.status === "valid" ? outcome.value : null };
  });
  room.wishes.push(...wishes);
  return wishes;
}

/** The strongest wish wins, less a handicap for having spoken often. If none reaches `min_desire`, nobody speaks. */
export async function mostEager(floor: Floor, room: Room): Promise<Participant | undefined> {
  const claims = (await wishesFor(room, floor)).flatMap(({ speaker, wish }) => {
    const participant = floor.candidates.find(({ name }) => name === speaker);
    const left = (wish ?? Math.max(MIDDLING, room.spec.min_desire)) - SATED * timesHeard(roundTurns(room), speaker);
    if (!participant || left < room.spec.min_desire) return [];
    return [{ participant, claim: left - FAIRNESS * timesHeard(floor.turns, speaker) }];
  });
  return shuffled(claims, floor.random).sort((a, b) => b.claim - a.claim)[0]?.participant;
}
