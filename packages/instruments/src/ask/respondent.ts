import type { Synthesis } from "@sondage/coding";
import { blockedArm, InputError, type Key, type Message, type ModelInfo, suggest } from "@sondage/core";
import type { Assigned, Experiment, Recorded, Scope } from "../plan/types.ts";
import type { Turn } from "./memory.ts";
import type { Seat } from "./seating.ts";
import type { Session } from "./session.ts";

/** An interview under way. */
export interface Respondent extends Seat {
  /** Its place among all the interviews. */
  index: number;
  info: ModelInfo;
  /** The start of its calls' keys. */
  key: Key;
  system: Message;
  scope: Scope;
  recorded: Map<string, Recorded>;
  /** The items that have been begun and have no outcome: in flight, or parked. */
  open: Map<string, Promise<unknown>>;
  /** What was asked and answered, in the order of the interview. It has gaps where nothing was. */
  turns: (Turn | undefined)[];
  /** The tone of each answer that logic has asked about. */
  tones: Map<string, Promise<void>>;
  /** One of its calls failed, which may hold up its later answers. */
  hasFailed?: boolean;
}

function assign(experiment: Experiment, { persona, position }: Seat, { options }: Session): Assigned {
  const { id, arms } = experiment;
  const named = options.armOf?.(persona, id);
  const arm =
    named === undefined
      ? arms[blockedArm([options.seed, "arm", id], position, arms.length)]
      : arms.find((each) => each.name === named);
  if (!arm) {
    const names = arms.map((each) => each.name);
    throw new InputError(`The experiment "${id}" has no arm "${named}". ${suggest(named!, names)}`);
  }
  if (arm.stimuli.length < 2) return { arm, stimulus: arm.stimuli[0] };
  // Each block of positions holds the arm once, so the block's number counts the arm's members.
  const member = Math.floor(position / arms.length);
  return {
    arm,
    stimulus: arm.stimuli[blockedArm([options.seed, "stimulus", id, arm.name], member, arm.stimuli.length)],
  };
}

/** What a placeholder such as `{theme_0}` quotes from a synthesis. */
export function findingIn(synthesis: Synthesis | null, name: string): string | undefined {
  if (synthesis?.status !== "valid") return undefined;
  if (name === "summary" || name === "recommendation") return synthesis[name];
  const [list, place] = name.split("_") as ["theme" | "agreement" | "disagreement" | "surprise", string];
  return list === "theme" ? synthesis.themes[Number(place)]?.name : synthesis[`${list}s`][Number(place)];
}

export function respondentOf(seat: Seat, index: number, session: Session): Respondent {
  const { persona, replicate } = seat;
  const info = session.runner.describe(seat.model);
  const recorded = new Map<string, Recorded>();
  const assigned = new Map<Experiment, Assigned>();
  return {
    index,
    ...seat,
    info,
    key: [...session.key, "answer", persona.id, info.model, replicate],
    system: { role: "system", content: session.say("system", { persona: persona.text }) },
    recorded,
    open: new Map(),
    turns: [],
    tones: new Map(),
    scope: {
      persona,
      recorded: (id) => recorded.get(id),
      assigned(experiment) {
        if (!assigned.has(experiment)) assigned.set(experiment, assign(experiment, seat, session));
        return assigned.get(experiment)!;
      },
      finding: (name) => findingIn(session.findings, name),
    },
  };
}
