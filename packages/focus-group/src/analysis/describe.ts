import { countWords } from "@sondage/coding";
import { isSpoken, type Transcript } from "../transcript.ts";
import {
  type DistinctiveTerm,
  distinctiveTerms,
  keyPhrases,
  type Phrase,
  type Repetition,
  repetition,
} from "./language.ts";
import {
  type Balance,
  balance,
  type Participation,
  type PhaseActivity,
  participation,
  phaseActivity,
} from "./participation.ts";

/** Counts that describe one discussion. They are not a sample of anything, so they carry no tests or intervals. */
export interface Description {
  group: string;
  label: string;
  /** Spoken turns and their words, the moderators' included. */
  turns: number;
  words: number;
  speakers: (Participation & Repetition)[];
  balance: Balance;
  phases: PhaseActivity[];
  terms: DistinctiveTerm[];
  phrases: Phrase[];
}

/** Describes a simulated or human discussion, with no model call. Filter `turns` first to describe a part of it. */
export function describeTranscript(transcript: Transcript): Description {
  const rows = participation(transcript);
  const repeated = repetition(transcript);
  const spoken = transcript.turns.filter(isSpoken);
  return {
    group: transcript.id,
    label: transcript.label,
    turns: spoken.length,
    words: spoken.reduce((total, turn) => total + countWords(turn.text), 0),
    speakers: rows.map((row) => ({ ...row, ...repeated.get(row.speaker)! })),
    balance: balance(transcript, rows),
    phases: phaseActivity(transcript),
    terms: distinctiveTerms(transcript),
    phrases: keyPhrases(transcript),
  };
}
