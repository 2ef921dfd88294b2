import { parkedStatus, type Status, settleAll } from "@sondage/core";
import { demoStance } from "../discussion/demo.ts";
import { askInPrivate } from "../discussion/participant.ts";
import type { Room } from "../discussion/room.ts";

/** `control` repeats the `before` question with no discussion, to show how far ratings move on their own. */
export type Moment = "before" | "control" | "after";

/** One person's private agreement with a statement, from 1 to 7. */
export interface Stance {
  speaker: string;
  statement: string;
  moment: Moment;
  status: Status;
  rating: number | null;
  response_text: string | null;
}

/** Asks everyone about every statement, given what the room has heard so far. */
export async function askStances(room: Room, moments: Moment[]): Promise<Stance[]> {
  const questions = moments.flatMap((moment) =>
    room.spec.stances.flatMap((statement) =>
      room.group.participants.map((participant) => ({ moment, statement, participant })),
    ),
  );
  const settled = await settleAll(room.runner, questions, ({ moment, statement, participant }) =>
    askInPrivate(room, participant, {
      key: ["stance", moment, statement],
      task: room.say("stance", { statement }),
      scale: [1, 7],
      demo: (simulator) => demoStance(simulator, room, participant.name),
    }),
  );
  return settled.map((each) => {
    const { participant, ...question } = each.input;
    const row = { speaker: participant.name, ...question };
    if (each.parked) return { ...row, status: parkedStatus(each.parked), rating: null, response_text: null };
    const { value: outcome } = each;
    const rating = outcome.status === "valid" ? outcome.value : null;
    return { ...row, status: outcome.status, rating, response_text: outcome.reply.text };
  });
}
