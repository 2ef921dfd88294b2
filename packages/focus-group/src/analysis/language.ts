import { isContentWord, terms } from "@sondage/coding";
import { groupBy } from "@sondage/core";
import { isContribution, type Transcript } from "../transcript.ts";
import { ratio } from "./participation.ts";

const LISTED_TERMS = 10;
const LISTED_PHRASES = 20;
const CLAUSE_END = /[.,;:!?…](?:\s|$)|[\n。，！？]/;

function tally(values: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function runsOf(words: string[], length: number): string[][] {
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length));
}

export function threeWordRuns(text: string): string[] {
  return runsOf(terms(text), 3).map((run) => run.join(" "));
}

export interface DistinctiveTerm {
  speaker: string;
  term: string;
  count: number;
  tf_idf: number;
}

/** Each participant's top terms by TF-IDF, with one document for each of them. People's names are left out. */
export function distinctiveTerms({ turns, participants }: Transcript): DistinctiveTerm[] {
  const names = new Set(participants.filter(({ name }) => !name.includes(" ")).flatMap(({ name }) => terms(name)));
  const documents = [...groupBy(turns.filter(isContribution), (turn) => turn.speaker)].map(([speaker, own]) => {
    const words = own.flatMap((turn) => terms(turn.text)).filter((term) => isContentWord(term) && !names.has(term));
    return { speaker, length: words.length, counts: tally(words) };
  });
  const users = tally(documents.flatMap(({ counts }) => [...counts.keys()]));
  return documents.flatMap(({ speaker, length, counts }) =>
    [...counts]
      .map(([term, count]) => ({
        speaker,
        term,
        count,
        tf_idf: (count / length) * Math.log(documents.length / users.get(term)!),
      }))
      .filter((row) => row.tf_idf > 0)
      .sort((a, b) => b.tf_idf - a.tf_idf)
      .slice(0, LISTED_TERMS),
  );
}

export interface Phrase {
  phrase: string;
  count: number;
  speakers: number;
}

/** Runs of two or three content words, within one clause, that participants used more than once. */
export function keyPhrases({ turns }: Transcript): Phrase[] {
  const uses = turns.filter(isContribution).flatMap(({ speaker, text }) =>
    text
      .split(CLAUSE_END)
      .map(terms)
      .flatMap((words) => [...runsOf(words, 2), ...runsOf(words, 3)])
      .filter((run) => run.every(isContentWord))
      .map((run) => ({ speaker, phrase: run.join(" ") })),
  );
  return [...groupBy(uses, (use) => use.phrase)]
    .filter(([, own]) => own.length > 1)
    .map(([phrase, own]) => ({ phrase, count: own.length, speakers: new Set(own.map((use) => use.speaker)).size }))
    .sort((a, b) => b.count - a.count)
    .slice(0, LISTED_PHRASES);
}

/** Shares of a person's three-word runs that an earlier turn already held. */
export interface Repetition {
  /** …one of their own. */
  self_repetition: number | null;
  /** …only another participant's. */
  echo: number | null;
}

export function repetition({ turns, participants }: Transcript): Map<string, Repetition> {
  const tallies = new Map(
    participants.map(({ name }) => [name, { runs: 0, own: 0, echoed: 0, said: new Set<string>() }]),
  );
  const saidByAnyone = new Set<string>();
  for (const { speaker, text } of turns.filter(isContribution)) {
    const counts = tallies.get(speaker)!;
    const runs = threeWordRuns(text);
    counts.runs += runs.length;
    for (const run of runs) {
      if (counts.said.has(run)) counts.own++;
      else if (saidByAnyone.has(run)) counts.echoed++;
    }
    for (const run of runs) {
      counts.said.add(run);
      saidByAnyone.add(run);
    }
  }
  return new Map(
    [...tallies].map(([name, { runs, own, echoed }]) => [
      name,
      { self_repetition: ratio(own, runs), echo: ratio(echoed, runs) },
    ]),
  );
}
