import type { CodingPrompts, Synthesis } from "@sondage/coding";
import { needAll, type Persona, parkedStatus, type Runner, type Status, settleAll, wording } from "@sondage/core";
import { historyTokens } from "./discussion/context.ts";
import { discuss } from "./discussion/discuss.ts";
import type { Flow } from "./discussion/flows.ts";
import { openRoom, type Room, type Study, type Wish } from "./discussion/room.ts";
import { draftGuide } from "./draft-guide.ts";
import { type ExperimentResult, runExperiment } from "./evidence/experiment.ts";
import { askStances, type Stance } from "./evidence/stances.ts";
import { findThemes } from "./evidence/themes.ts";
import { type GuideEntry, guideWarnings } from "./guide.ts";
import { planFocusGroups } from "./plan.ts";
import { type FocusGroupPrompts, focusGroupPrompts } from "./prompts.ts";
import type { Group } from "./seating.ts";
import type { FocusGroupSpec } from "./spec.ts";
import type { Turn } from "./transcript.ts";

export interface FocusGroupOptions {
  seed: number;
  /** Hears each turn as it is made. The turns of groups that run side by side are interleaved. */
  onTurn?(turn: Turn, group: Group): void;
  /** A rule of your own for who speaks next, in place of `spec.flow`. */
  flow?: Flow;
  prompts?: Partial<FocusGroupPrompts>;
  codingPrompts?: Partial<CodingPrompts>;
}

export interface Discussion extends Group {
  /** `valid` once it has reached the end of the guide; otherwise `failed` or `pending`, with the turns so far. */
  status: Status;
  turns: Turn[];
  wishes: Wish[];
  stances: Stance[];
}

export interface FocusGroupResult {
  topic: string;
  guide: GuideEntry[];
  groups: Discussion[];
  /** `null` if themes were not asked for, or are still to come. */
  synthesis: Synthesis | null;
  experiments: ExperimentResult[];
  /** The status of each step that waits for a call: the guide, a discussion, the themes or a replay. */
  unfinished: Status[];
  warnings: string[];
}

/** A step's value, or else the status of the call that it waits for. */
async function attempt<T>(runner: Runner, step: () => Promise<T>): Promise<{ status: Status; value?: T }> {
  const settled = (await settleAll(runner, [step], step))[0]!;
  return settled.parked ? { status: parkedStatus(settled.parked) } : { status: "valid", value: settled.value };
}

async function hold(room: Room, onTurn: FocusGroupOptions["onTurn"]): Promise<Discussion> {
  const stances = await askStances(room, ["before", "control"]);
  const { status } = await attempt(room.runner, async () => {
    for await (const turn of discuss(room)) onTurn?.(turn, room.group);
    stances.push(...(await askStances(room, ["after"])));
  });
  return { ...room.group, status, turns: room.turns, wishes: room.wishes, stances };
}

async function themesOf(groups: Discussion[], study: Study, prompts?: Partial<CodingPrompts>) {
  const { spec, runner, seed } = study;
  if (!spec.themes || groups.some((group) => group.status !== "valid")) return null;
  const topic = [spec.topic, spec.purpose].filter(Boolean).join(". ");
  return findThemes(groups, runner, { key: [seed, "themes"], topic, model: spec.moderator.model, prompts });
}

/**
 * Holds the groups side by side, then finds their themes and runs the experiments. A call that cannot be answered now
 * leaves its step unfinished and the rest intact; calling this again with the same journal carries on from there.
 */
export async function runFocusGroups(
  personas: readonly Persona[],
  spec: FocusGroupSpec,
  runner: Runner,
  options: FocusGroupOptions,
): Promise<FocusGroupResult> {
  const { seed, flow } = options;
  const study: Study = { spec, runner, seed, flow, say: wording(focusGroupPrompts, options.prompts) };
  const plan = planFocusGroups(personas, spec, seed, study.say);
  // This refuses a window that is too small, before anything is paid for.
  for (const group of plan.groups) historyTokens({ ...study, group });

  const written = { guide: plan.guide, warnings: guideWarnings(plan.guide) };
  const drafting = await attempt(runner, async () => (spec.guide ? written : draftGuide(study)));
  const { guide = [], warnings = [] } = drafting.value ?? {};
  const seated = drafting.value ? plan.groups : [];
  const rooms = seated.map((group) => openRoom(study, guide, group, [seed, "group", group.id]));
  const groups = await needAll(runner, rooms, (room) => hold(room, options.onTurn));

  const ready = spec.experiments.filter(({ group }) => groups[group - 1]?.status === "valid");
  const outcomes = await needAll(runner, ready, (experiment) =>
    runExperiment(rooms[experiment.group - 1]!, experiment),
  );
  const experiments = outcomes.filter((outcome) => typeof outcome !== "string");
  const themes = await attempt(runner, async () =>
    drafting.value ? themesOf(groups, study, options.codingPrompts) : null,
  );

  const steps = [drafting, ...groups, ...experiments.flatMap((experiment) => experiment.replays), themes];
  const notes = [
    ...rooms.flatMap((room) => [...room.warnings]),
    ...outcomes.filter((outcome) => typeof outcome === "string"),
  ];
  return {
    topic: spec.topic,
    guide,
    groups,
    synthesis: themes.value ?? null,
    experiments,
    unfinished: steps.map((step) => step.status).filter((status) => status !== "valid"),
    warnings: [...warnings, ...new Set(notes)],
  };
}
