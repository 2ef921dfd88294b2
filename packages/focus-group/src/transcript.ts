import type { Status } from "@sondage/core";

/** One turn of any transcript, simulated or human. */
export interface Utterance {
  /** Unique in the study, such as `g1-t12`. */
  id: string;
  /** Its place in its group, from 1. */
  number: number;
  /** Which of the moderator's questions or announcements it falls under, from 1. */
  round: number;
  phase: string;
  speaker: string;
  is_moderator: boolean;
  text: string;
  /** Only a `valid` turn was spoken. `skipped`: the person chose silence. */
  status: Status;
}

export interface Transcript<T extends Utterance = Utterance> {
  /** Such as `g1`. */
  id: string;
  /** Such as "Group 1" or "Group 2 (cohort: young)". */
  label: string;
  /** Everyone but the moderators, also those who never spoke. */
  participants: { name: string }[];
  turns: T[];
}

/** A turn of a simulated discussion. */
export interface Turn extends Utterance {
  /** The moderator's `guide` entry, `probe` or `invitation`; a participant's own `reply`, or `answer` when addressed. */
  kind: "guide" | "probe" | "invitation" | "reply" | "answer";
  /** Whom a probe or an invitation is for. */
  addressed: string | null;
  /** The reply as received. This and the fields below are `null` where no model was asked. */
  response_text: string | null;
  provider: string | null;
  model: string | null;
  finish: string | null;
  input_tokens: number | null;
  output_tokens: number | null;
}

export const MODERATOR = "Moderator";

export const turnId = (group: string, number: number): string => `${group}-t${number}`;

export const isSpoken = (turn: Utterance): boolean => turn.status === "valid";

/** Something that a participant said aloud. */
export const isContribution = (turn: Utterance): boolean => isSpoken(turn) && !turn.is_moderator;
