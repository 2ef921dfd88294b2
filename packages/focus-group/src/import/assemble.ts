import { fold, groupBy, InputError, suggest } from "@sondage/core";
import { type Transcript, turnId, type Utterance } from "../transcript.ts";

const MODERATOR_NAME = /^(?:moderator|mod|facilitator|interviewer)(?: ?\d+| ?\(.*\))?$|\((?:moderator|facilitator)\)$/;
const NO_MODERATOR =
  "No speaker is called Moderator, so everyone counts as a participant. If someone moderated, name them with --moderator.";

/** A turn as a file gives it. */
export interface RawTurn {
  speaker: string;
  text: string;
  group?: string;
  phase?: string;
}

export interface ImportOptions {
  /** The moderators' names. By default: Moderator, Mod, Facilitator or Interviewer, as a whole name. */
  moderators?: readonly string[];
  /** The file's name, for messages. */
  source?: string;
}

export interface Imported {
  transcripts: Transcript[];
  /** Who was taken to moderate, so that the choice can be shown. */
  moderators: string[];
  warnings: string[];
}

function moderatorsAmong(names: Map<string, string>, { moderators, source }: ImportOptions): string[] {
  if (!moderators?.length) return [...names].filter(([folded]) => MODERATOR_NAME.test(folded)).map(([, name]) => name);
  return moderators.map((given) => {
    const name = names.get(fold(given));
    if (name !== undefined) return name;
    throw new InputError(`${source ?? "The transcript"} has no speaker "${given}". ${suggest(given, names.values())}`);
  });
}

function transcriptOf(raw: RawTurn[], index: number, moderators: string[]): Transcript {
  const id = `g${index + 1}`;
  let round = 0;
  const turns = raw.map(({ speaker, text, phase }, position): Utterance => {
    const is_moderator = moderators.includes(speaker);
    if (is_moderator) round++;
    const number = position + 1;
    return {
      id: turnId(id, number),
      number,
      round,
      phase: phase || "imported",
      speaker,
      is_moderator,
      text,
      status: "valid",
    };
  });
  const names = new Set(turns.filter((turn) => !turn.is_moderator).map((turn) => turn.speaker));
  return {
    id,
    label: raw[0]!.group || `Group ${index + 1}`,
    participants: [...names].map((name) => ({ name })),
    turns,
  };
}

/** Makes transcripts of turns. Names that differ only in case or spacing are one speaker, and `System` is nobody. */
export function assemble(given: RawTurn[], options: ImportOptions): Imported {
  const attributed = given.filter(({ speaker }) => !["", "system"].includes(fold(speaker)));
  if (attributed.length === 0) {
    throw new InputError(
      `${options.source ?? "The transcript"} has no turn with a speaker. ` +
        'Give a table with speaker and text columns, lines such as "Ann: Hello", or WebVTT that names its voices.',
    );
  }
  const names = new Map(attributed.toReversed().map(({ speaker }) => [fold(speaker), speaker.trim()]));
  const turns = attributed.map((turn) => ({
    ...turn,
    speaker: names.get(fold(turn.speaker))!,
    text: turn.text.trim(),
  }));
  const moderators = moderatorsAmong(names, options);
  const unattributed = given.filter(({ speaker, text }) => speaker.trim() === "" && text.trim() !== "").length;
  return {
    transcripts: [...groupBy(turns, (turn) => fold(turn.group ?? "")).values()].map((own, index) =>
      transcriptOf(own, index, moderators),
    ),
    moderators,
    warnings: [
      ...(unattributed > 0 ? [`Passages left out because they have no speaker: ${unattributed}.`] : []),
      ...(moderators.length === 0 ? [NO_MODERATOR] : []),
    ],
  };
}
