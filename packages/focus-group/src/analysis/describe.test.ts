import { expect, test } from "vitest";
import { describeTranscript, parseTranscript } from "../index.ts";

const [transcript] = parseTranscript(`System: Ann, Bo and Cy are here
Moderator: Tell me about the trams?
Ann: Night trams run late. Night trams cost less. The cat sat on it!
Bo: The cat sat, constructor?
Ann: Night trams run`).transcripts;
const described = describeTranscript({ ...transcript, participants: [...transcript.participants, { name: "Cy" }] });

test("participation leaves out the moderator and the roster, and keeps the silent", () => {
  expect(described.speakers).toMatchObject([
    { speaker: "Ann", turns: 2, words: 16, word_share: 0.8, exclamations: 1, reading_ease: expect.closeTo(118.175) },
    { speaker: "Bo", turns: 1, words: 4, word_share: 0.2, questions: 1, reading_ease: null },
    { speaker: "Cy", turns: 0, words: 0, word_share: 0, words_per_turn: null },
  ]);
  // By hand, for shares 0.8, 0.2 and 0: the gaps sum to 1.6, over n − 1; the entropy is 0.5004, over ln 3.
  expect(described.balance).toEqual({
    gini: expect.closeTo(0.8),
    evenness: expect.closeTo(0.4555, 4),
    most_active: "Ann",
    least_active: "Cy",
    moderator_share: 0.2,
  });
});

test("distinctive terms, phrases and repetition", () => {
  // Ann has 13 content words, and only she of the two speakers says "night".
  expect(described.terms[0]).toEqual({ speaker: "Ann", term: "night", count: 3, tf_idf: (3 / 13) * Math.log(2) });
  expect(described.terms.filter((row) => row.speaker === "Bo").map((row) => row.term)).toEqual(["constructor"]);
  expect(described.phrases).toContainEqual({ phrase: "night trams", count: 3, speakers: 1 });
  expect(described.phrases).toContainEqual({ phrase: "cat sat", count: 2, speakers: 2 });
  expect(described.speakers.map((row) => [row.self_repetition, row.echo])).toEqual([
    [1 / 12, 0],
    [0, 0.5],
    [null, null],
  ]);
});
