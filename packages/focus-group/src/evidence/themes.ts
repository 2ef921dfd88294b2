import { type SourceText, type Synthesis, type SynthesisOptions, synthesize } from "@sondage/coding";
import type { Runner } from "@sondage/core";
import { isContribution, isSpoken, type Transcript } from "../transcript.ts";

/** What participants said, each under the moderator's latest question. A text's id is its turn's. */
export function contributions(transcripts: readonly Transcript[]): SourceText[] {
  return transcripts.flatMap(({ id: group, turns }) => {
    const questions = new Map<number, string>();
    return turns.flatMap((turn) => {
      if (turn.is_moderator && isSpoken(turn) && !questions.has(turn.round)) questions.set(turn.round, turn.text);
      if (!isContribution(turn)) return [];
      return [
        { id: turn.id, text: turn.text, persona_id: `${group}/${turn.speaker}`, question: questions.get(turn.round) },
      ];
    });
  });
}

/** One set of themes for all the groups, so that they can be compared. The moderator is never quoted. */
export function findThemes(
  transcripts: readonly Transcript[],
  runner: Runner,
  options: SynthesisOptions,
): Promise<Synthesis> {
  return synthesize(contributions(transcripts), runner, options);
}

export interface ThemeInGroup {
  theme: string;
  group: string;
  /** How many of the group's `participants` voiced the theme. */
  speakers: number;
  participants: number;
}

/** How widely each theme was voiced in each group. A theme that points to no turn has no rows. */
export function compareThemes({ themes }: Synthesis, transcripts: readonly Transcript[]): ThemeInGroup[] {
  return themes.flatMap(({ name, text_ids }) => {
    const cited = new Set(text_ids);
    if (cited.size === 0) return [];
    return transcripts.map(({ id, turns, participants }) => {
      const speakers = new Set(turns.filter((turn) => cited.has(turn.id)).map((turn) => turn.speaker));
      return { theme: name, group: id, speakers: speakers.size, participants: participants.length };
    });
  });
}
