import { parkedStatus, range, type Status, settleAll } from "@sondage/core";
import { discuss } from "../discussion/discuss.ts";
import { keepInsideWindow } from "../discussion/memory.ts";
import { speak } from "../discussion/participant.ts";
import { openRoom, participantNamed, type Room } from "../discussion/room.ts";
import type { Experiment } from "../spec.ts";
import type { Turn } from "../transcript.ts";
import { askStances, type Stance } from "./stances.ts";

export type Arm = "original" | "changed";

export interface Replay {
  arm: Arm;
  replicate: number;
  /** `valid` once it has run to its end; otherwise `failed` or `pending`. */
  status: Status;
  /** The turns after the cut. */
  turns: Turn[];
  stances: Stance[];
}

export interface ExperimentResult {
  id: string;
  group: string;
  /** The turn that was changed, as it was first spoken. */
  original: Turn;
  text: string;
  mentions: string[];
  replays: Replay[];
}

function turnToChange({ turns, guide }: Room, { turn, question }: Experiment): Turn | undefined {
  if (question === undefined) return turns[turn! - 1];
  return turns.filter((each) => each.kind === "guide" && guide[each.round - 1]!.replies !== 0)[question - 1];
}

/** An invitation repeats the guide's question, and must not let the original wording back in. */
function withChange(turns: Turn[], original: Turn, text: string): Turn[] {
  return turns.map((turn) => {
    if (turn === original) return { ...turn, text, status: "valid" };
    const repeats = original.kind === "guide" && turn.kind === "invitation" && turn.round === original.round;
    return repeats ? { ...turn, text: turn.text.replace(original.text, () => text) } : turn;
  });
}

async function replay(room: Room, experiment: Experiment): Promise<Pick<Replay, "turns" | "stances">> {
  const cut = room.turns.length;
  const isDone = () => room.turns.slice(cut).filter((turn) => !turn.is_moderator).length >= experiment.replies;
  const first = participantNamed(room, experiment.speaker ?? null);
  if (first) {
    await keepInsideWindow(room);
    await speak(room, first, "reply");
  }
  const rest = discuss(room);
  while (!isDone() && !(await rest.next()).done);
  if (room.spec.stances.length > 0) await keepInsideWindow(room);
  return { turns: room.turns.slice(cut), stances: await askStances(room, ["after"]) };
}

/**
 * Replays a discussion from a cut, with and without one change; a sentence says why where it cannot. Each replay opens
 * a new room on the kept turns alone, so no summary can bring in later or unchanged text.
 */
export async function runExperiment(source: Room, experiment: Experiment): Promise<ExperimentResult | string> {
  const { id, text, mentions } = experiment;
  const original = turnToChange(source, experiment);
  const cut = experiment.cut ?? original?.number ?? 0;
  if (!original || cut < original.number || cut > source.turns.length) {
    const rule = "The turn to change must exist, and the cut must lie between it and the end";
    return `The experiment "${id}" was not run. ${rule}; ${source.group.label} has ${source.turns.length} turns.`;
  }
  const kept = source.turns.slice(0, cut);
  const histories = { original: kept, changed: withChange(kept, original, text) };

  const arms = range(experiment.replicates).flatMap((index) =>
    (["original", "changed"] as const).map((arm) => ({ arm, replicate: index + 1 })),
  );
  const settled = await settleAll(source.runner, arms, ({ arm, replicate }) => {
    const room = openRoom(source, source.guide, source.group, [source.seed, "experiment", id, arm, replicate]);
    return replay({ ...room, turns: [...histories[arm]], warnings: source.warnings }, experiment);
  });
  const replays = settled.map(
    (each): Replay =>
      each.parked
        ? { ...each.input, status: parkedStatus(each.parked), turns: [], stances: [] }
        : { ...each.input, status: "valid", ...each.value },
  );
  return { id, group: source.group.id, original, text, mentions, replays };
}
