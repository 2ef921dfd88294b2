import { countWords, readability } from "@sondage/coding";
import { groupBy } from "@sondage/core";
import { sum } from "simple-statistics";
import { isContribution, isSpoken, type Transcript, type Utterance } from "../transcript.ts";

/** Flesch's formulas say nothing about a handful of words. */
const LEAST_WORDS_TO_GRADE = 10;

export interface Activity {
  turns: number;
  words: number;
  words_per_turn: number | null;
  /** Turns that hold a question mark, and an exclamation mark. */
  questions: number;
  exclamations: number;
}

export interface Participation extends Activity {
  speaker: string;
  /** Of what the participants said; the moderator is in neither share. */
  turn_share: number | null;
  word_share: number | null;
  reading_ease: number | null;
  grade: number | null;
}

export interface Balance {
  /** Of the participants' words, the silent included: 0 when all say as much, and 1 when one says everything. */
  gini: number | null;
  /** The entropy of their shares of words over its largest possible value: 1 when all say as much. */
  evenness: number | null;
  most_active: string | null;
  least_active: string | null;
  /** The moderators' share of all words. */
  moderator_share: number | null;
}

export const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

function activityOf(turns: readonly Utterance[]): Activity {
  const words = sum(turns.map((turn) => countWords(turn.text)));
  const holding = (mark: RegExp) => turns.filter((turn) => mark.test(turn.text)).length;
  const marks = { questions: holding(/[?？؟]/), exclamations: holding(/[!！]/) };
  return { turns: turns.length, words, words_per_turn: ratio(words, turns.length), ...marks };
}

/** A row for each participant, with zeros for the silent. */
export function participation({ participants, turns }: Transcript): Participation[] {
  const bySpeaker = groupBy(turns.filter(isContribution), (turn) => turn.speaker);
  const rows = participants.map(({ name }) => ({ speaker: name, ...activityOf(bySpeaker.get(name) ?? []) }));
  const [allTurns, allWords] = [sum(rows.map((row) => row.turns)), sum(rows.map((row) => row.words))];
  return rows.map((row) => {
    const texts = row.words < LEAST_WORDS_TO_GRADE ? [] : bySpeaker.get(row.speaker)!.map((turn) => turn.text);
    const { ease, grade } = readability(texts);
    const shares = { turn_share: ratio(row.turns, allTurns), word_share: ratio(row.words, allWords) };
    return { ...row, ...shares, reading_ease: ease, grade };
  });
}

export function balance({ turns }: Transcript, rows: readonly Participation[]): Balance {
  const moderated = activityOf(turns.filter((turn) => turn.is_moderator && isSpoken(turn))).words;
  const total = sum(rows.map((row) => row.words));
  const moderator_share = ratio(moderated, moderated + total);
  const n = rows.length;
  if (n < 2 || total === 0)
    return { gini: null, evenness: null, most_active: null, least_active: null, moderator_share };

  const rising = rows.toSorted((a, b) => a.words - b.words);
  const shares = rising.map((row) => row.words / total);
  return {
    // Over n − 1 and not n, so that the range is the same for a group of any size.
    gini: sum(shares.map((share, index) => (2 * index + 1 - n) * share)) / (n - 1),
    evenness: sum(shares.map((share) => (share > 0 ? share * Math.log(1 / share) : 0))) / Math.log(n),
    most_active: rising.at(-1)!.speaker,
    least_active: rising[0]!.speaker,
    moderator_share,
  };
}

export interface PhaseActivity extends Activity {
  phase: string;
  speakers: number;
}

/** What participants said in each phase. */
export function phaseActivity({ turns }: Transcript): PhaseActivity[] {
  return [...groupBy(turns.filter(isContribution), (turn) => turn.phase)].map(([phase, own]) => ({
    phase,
    speakers: new Set(own.map((turn) => turn.speaker)).size,
    ...activityOf(own),
  }));
}
