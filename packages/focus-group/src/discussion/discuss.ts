import type { Turn } from "../transcript.ts";
import { nextInGoRound, nextSpeaker } from "./flows.ts";
import { keepInsideWindow } from "./memory.ts";
import { invite, probe, voice } from "./moderator.ts";
import { speak } from "./participant.ts";
import { currentRound, participantNamed, type Room, roundTurns } from "./room.ts";

/** The next turn on the current question: replies first, then probes, then invitations. None once it is done. */
async function nextOnQuestion(room: Room, declined: { probes: number }): Promise<Turn | undefined> {
  const round = currentRound(room);
  const replies = room.guide[round - 1]?.replies ?? 0;
  if (replies === 0) return undefined;

  const addressed = participantNamed(room, room.turns.at(-1)!.addressed);
  if (addressed) return speak(room, addressed, "answer");

  const soFar = (kind: Turn["kind"]) => roundTurns(room).filter((turn) => turn.kind === kind).length;
  const floorIsOpen = soFar("probe") + soFar("invitation") === 0;
  if (replies === "all") {
    const next = nextInGoRound(room);
    return next && speak(room, next, "reply");
  }
  const volunteer = floorIsOpen && soFar("reply") < replies ? await nextSpeaker(room) : undefined;
  if (volunteer) return speak(room, volunteer, "reply");

  if (soFar("probe") < room.spec.probes && declined.probes !== round) {
    const followUp = await probe(room);
    if (followUp) return followUp;
    declined.probes = round;
  }
  return soFar("invitation") < room.spec.invitations ? invite(room) : undefined;
}

/**
 * Carries a discussion on from wherever its turns end to the end of the guide, and yields each turn as it is made.
 * @throws Parked when a call cannot be answered now. The room keeps the turns so far.
 */
export async function* discuss(room: Room): AsyncGenerator<Turn> {
  const declined = { probes: 0 };
  for (;;) {
    await keepInsideWindow(room);
    const entry = room.guide[currentRound(room)];
    const turn = (await nextOnQuestion(room, declined)) ?? (entry && (await voice(room, entry)));
    if (!turn) return;
    yield turn;
  }
}
