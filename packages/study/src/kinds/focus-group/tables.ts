import {
  contributions,
  type Discussion,
  type FocusGroupResult,
  type Transcript,
  type Utterance,
} from "@sondage/focus-group";
import type { OpenTexts } from "../../kind.ts";

const WHERE = ["turn_id", "group", "number", "round", "phase"];
export const UTTERANCE_COLUMNS = [...WHERE, "speaker", "is_moderator", "text", "status"];
const CALL = ["kind", "addressed", "response_text", "provider", "model", "finish", "input_tokens", "output_tokens"];
const STANCE = ["speaker", "statement", "moment", "status", "rating", "response_text"];
const REPLAY = ["experiment", "arm", "replicate"];

export const focusGroupTables = {
  turns: [...UTTERANCE_COLUMNS, "persona_id", ...CALL],
  participants: ["group", "segment", "speaker", "persona_id", "source_id", "persona", "attributes"],
  wishes: ["group", "round", "speaker", "wish"],
  stances: ["group", ...STANCE],
  replay_turns: [...REPLAY, ...UTTERANCE_COLUMNS, ...CALL],
  replay_stances: [...REPLAY, ...STANCE],
};

export function turnRow({ id, ...turn }: Utterance, group: Pick<Transcript, "label">): object {
  return { turn_id: id, group: group.label, ...turn };
}

export const turnRows = (groups: readonly Transcript[]): object[] =>
  groups.flatMap((group) => group.turns.map((turn) => turnRow(turn, group)));

function participantRows({ label: group, segment, participants }: Discussion): object[] {
  return participants.map(({ name, persona: { id, source_id, text, attributes } }) => {
    return { group, segment, speaker: name, persona_id: id, source_id, persona: text, attributes };
  });
}

/** The rows of every table but `turns`, whose rows are added as they are spoken. */
export function laterRows({ groups, experiments }: FocusGroupResult): Record<string, object[]> {
  const replays = experiments.flatMap(({ id, group, replays }) =>
    replays.map(({ arm, replicate, ...made }) => ({
      ...made,
      labels: { experiment: id, arm, replicate },
      group: groups.find((each) => each.id === group)!,
    })),
  );
  return {
    participants: groups.flatMap(participantRows),
    wishes: groups.flatMap(({ label, wishes }) => wishes.map((wish) => ({ group: label, ...wish }))),
    stances: groups.flatMap(({ label, stances }) => stances.map((stance) => ({ group: label, ...stance }))),
    replay_turns: replays.flatMap(({ labels, turns, group }) =>
      turns.map((turn) => ({ ...labels, ...turnRow(turn, group) })),
    ),
    replay_stances: replays.flatMap(({ labels, stances }) => stances.map((stance) => ({ ...labels, ...stance }))),
  };
}

/** Participants' turns, for coding. People in one room sway each other, so the group is the independent unit. */
export function spokenTexts(groups: readonly (Transcript | Discussion)[]): OpenTexts {
  const rows = groups.flatMap((group) => {
    const attributes = new Map(
      group.participants.map((each) => [each.name, "persona" in each ? each.persona.attributes : {}]),
    );
    const turns = new Map(group.turns.map((turn) => [turn.id, turn]));
    return contributions([group]).map(({ id, text, question = null }) => {
      const { speaker, phase } = turns.get(id)!;
      return { ...attributes.get(speaker), text_id: id, text, question, weight: 1, group: group.label, speaker, phase };
    });
  });
  return { rows, cluster: "group" };
}
