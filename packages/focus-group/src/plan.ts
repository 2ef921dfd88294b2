import { maxSynthesisCalls } from "@sondage/coding";
import { InputError, MAX_ATTEMPTS, type Persona, suggest, within, wording } from "@sondage/core";
import { sum } from "simple-statistics";
import { shortlistSize } from "./discussion/desire.ts";
import { standardGuide } from "./draft-guide.ts";
import { type GuideEntry, resolveGuide } from "./guide.ts";
import { focusGroupPrompts, type Say } from "./prompts.ts";
import { type Group, seatGroups } from "./seating.ts";
import type { Experiment, FocusGroupSpec } from "./spec.ts";

/** What is known before any call. Where the guide is yet to be drafted, the built-in one of the same shape stands in. */
export interface Plan {
  groups: Group[];
  guide: GuideEntry[];
}

function refuse(key: PropertyKey, message: string): never {
  throw new InputError(message, { path: [key] });
}

function checkExperiment({ group, speaker, question, turn, cut }: Experiment, { groups, guide }: Plan): void {
  const names = groups[group - 1]?.participants.map(({ name }) => name);
  if (!names) refuse("group", `There is no group ${group}. The last is ${groups.length}.`);
  if (speaker !== undefined && !names.includes(speaker)) {
    refuse("speaker", `"${speaker}" is not in group ${group}. ${suggest(speaker, names)}`);
  }
  const questions = guide.filter((entry) => entry.replies !== 0).length;
  if ((question ?? 0) > questions) refuse("question", `There is no question ${question}. The last is ${questions}.`);
  if (cut !== undefined && cut < (turn ?? 0)) refuse("cut", `The cut must come at or after turn ${turn}.`);
}

function checkDistinct(values: string[]): void {
  const again = values.findIndex((value, index) => values.indexOf(value) !== index);
  if (again >= 0) refuse(again, `"${values[again]}" is given twice. Change or remove one.`);
}

/** Seats the groups, resolves the guide, and refuses all that can be refused before money is spent. */
export function planFocusGroups(
  personas: readonly Persona[],
  spec: FocusGroupSpec,
  seed: number,
  say: Say = wording(focusGroupPrompts),
): Plan {
  const plan = {
    groups: seatGroups(personas, spec, seed),
    guide: resolveGuide(spec.guide ?? standardGuide, spec, say),
  };
  within(["stances"], () => checkDistinct(spec.stances));
  within(["experiments"], () => checkDistinct(spec.experiments.map(({ id }) => id)));
  for (const [index, experiment] of spec.experiments.entries()) {
    within(["experiments", index], () => checkExperiment(experiment, plan));
  }
  const known = plan.groups.flatMap((group) => group.participants.flatMap(({ name, persona }) => [name, persona.id]));
  for (const name of Object.keys(spec.propensities).filter((each) => !known.includes(each))) {
    within(["propensities"], () => refuse(name, `"${name}" is in no group. ${suggest(name, new Set(known))}`));
  }
  return plan;
}

/** The most turns and calls in one whole discussion. A summary is taken to cover four turns or more. */
function mostFor({ participants }: Group, guide: GuideEntry[], spec: FocusGroupSpec) {
  const size = participants.length;
  const turnsAfter = ({ replies }: GuideEntry) =>
    replies === "all" ? size : replies && replies + 2 * (spec.probes + spec.invitations);
  const turns = guide.length + sum(guide.map(turnsAfter));
  const wishes = guide.map(({ replies }) =>
    replies === "all" || spec.flow !== "desire_based" ? 0 : shortlistSize(size, replies),
  );
  return { turns, calls: turns + Math.ceil(turns / 4) + sum(wishes), stances: size * spec.stances.length };
}

/** A bound on the calls that a study can make, with every reply asked for again as often as is allowed. */
export function maxFocusGroupCalls({ groups, guide }: Plan, spec: FocusGroupSpec): number {
  const most = groups.map((group) => mostFor(group, guide, spec));
  const replays = spec.experiments.map(({ group, replicates, replies }) => {
    const { calls, stances } = most[group - 1]!;
    const perReply = 2 + groups[group - 1]!.participants.length;
    return 2 * replicates * (Math.min(calls, replies * perReply) + stances);
  });
  const asked = Number(!spec.guide) + sum(most.map(({ calls, stances }) => calls + 3 * stances)) + sum(replays);
  return asked * MAX_ATTEMPTS + (spec.themes ? maxSynthesisCalls(sum(most.map(({ turns }) => turns))) : 0);
}
