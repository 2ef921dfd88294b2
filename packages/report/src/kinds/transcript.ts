import { counted, groupBy } from "@sondage/core";
import type { Description, Transcript, TranscriptAnalysis, Utterance } from "@sondage/focus-group";
import type { Block, Fact, Grid, Section, Turns, XyChart } from "../document.ts";
import { formatCount, formatNumber, formatPercent } from "../format.ts";
import { synthesisBlocks } from "./synthesis.ts";

const SHOWN_TERMS = 5;
const SHOWN_PHRASES = 10;
const CHARTED_SPEAKERS = 8;
const CHARTED_POINTS = 200;

const UNSPOKEN: Partial<Record<Utterance["status"], string>> = {
  skipped: "[stays silent]",
  invalid: "[no usable reply]",
  refused: "[the model declined]",
};

export function turnsBlock(turns: readonly Utterance[]): Turns {
  return {
    type: "turns",
    turns: turns.map(({ id, number, speaker, text, status, is_moderator }) => ({
      id,
      speaker: `${number}. ${speaker}`,
      text: UNSPOKEN[status] ?? text,
      moderator: is_moderator,
    })),
  };
}

function themesAcrossGroups({ themes }: TranscriptAnalysis, transcripts: readonly Transcript[]): Grid {
  return {
    type: "table",
    columns: ["People who voiced", ...transcripts.map((transcript) => transcript.label)],
    rows: [...groupBy(themes, (row) => row.theme)].map(([theme, rows]) => [
      theme,
      ...rows.map((row) => `${row.speakers} of ${row.participants}`),
    ]),
  };
}

/** The themes, each quotation linked to its turn. */
export function themeSections(analysis: TranscriptAnalysis, transcripts: readonly Transcript[]): Section[] {
  if (!analysis.synthesis) return [];
  const several = transcripts.length > 1;
  const citations = new Map(
    transcripts.flatMap(({ label, turns }) =>
      turns.map(({ id, speaker, number }) => [id, `${speaker}, ${several ? `${label}, ` : ""}turn ${number}`]),
    ),
  );
  const blocks = synthesisBlocks(analysis.synthesis, ({ text_id }) => ({
    speaker: citations.get(text_id)!,
    turn: text_id,
  }));
  if (several && analysis.themes.length > 0) blocks.push(themesAcrossGroups(analysis, transcripts));
  const note =
    "A model named the themes and chose their turns. Code counted the speakers and checked every quotation word for word.";
  return [{ title: "Themes", note, blocks }];
}

function speakerTable({ speakers }: Description): Grid {
  return {
    type: "table",
    columns: ["Speaker", "Turns", "Words", "Share of words", "Reading ease", "Repeats self", "Echoes others"],
    rows: speakers.map((row) => [
      row.speaker,
      formatCount(row.turns),
      formatCount(row.words),
      formatPercent(row.word_share),
      formatNumber(row.reading_ease, 0),
      formatPercent(row.self_repetition, 0),
      formatPercent(row.echo, 0),
    ]),
  };
}

function wordingBlocks({ terms, phrases }: Description): Block[] {
  const rows = [...groupBy(terms, (row) => row.speaker)].map(([speaker, own]) => [
    speaker,
    own
      .slice(0, SHOWN_TERMS)
      .map((row) => row.term)
      .join(", "),
  ]);
  const repeated = phrases.slice(0, SHOWN_PHRASES).map(({ phrase, count }) => `${phrase} (${count})`);
  return [
    ...(rows.length > 0
      ? [{ type: "table", columns: ["Speaker", "Distinctive terms"], rows } as const satisfies Block]
      : []),
    { type: "text", text: `Repeated phrases: ${repeated.join(", ") || "none"}.` },
  ];
}

function turnsOverTime({ turns }: Transcript, { speakers }: Description): XyChart {
  const bySpeaker = groupBy(
    turns.filter((turn) => turn.status === "valid"),
    (turn) => turn.speaker,
  );
  const busiest = speakers.toSorted((a, b) => b.turns - a.turns).slice(0, CHARTED_SPEAKERS);
  const series = busiest.map(({ speaker }) => {
    const points = (bySpeaker.get(speaker) ?? []).map((turn, index) => ({ x: turn.number, y: index + 1 }));
    const step = Math.ceil(points.length / CHARTED_POINTS);
    return { name: speaker, line: true, points: points.filter((_, index) => index % step === 0) };
  });
  return {
    type: "xy",
    x: { label: "Turn", unit: "number" },
    y: { label: "Turns taken so far", unit: "number" },
    series,
  };
}

function phaseTable({ phases }: Description): Grid {
  return {
    type: "table",
    columns: ["Phase", "Speakers", "Turns", "Words per turn", "Questions"],
    rows: phases.map((row) => [
      row.phase,
      ...[row.speakers, row.turns, row.words_per_turn, row.questions].map(formatCount),
    ]),
  };
}

function balanceNote({ balance: { gini, moderator_share } }: Description): string {
  const moderated = moderator_share ? ` The moderator spoke ${formatPercent(moderator_share, 0)} of all words.` : "";
  return `Gini of words: ${formatNumber(gini)}, where 0 is equal shares and 1 a single voice.${moderated}`;
}

export function participationSection(
  { descriptions }: TranscriptAnalysis,
  transcripts: readonly Transcript[],
): Section {
  const blocks = descriptions.map((description, index): Block => {
    const course = [turnsOverTime(transcripts[index]!, description), phaseTable(description)];
    return {
      type: "card",
      title: description.label,
      note: balanceNote(description),
      blocks: [
        speakerTable(description),
        ...wordingBlocks(description),
        { type: "details", title: "Over time", blocks: course },
      ],
    };
  });
  const note =
    "Participants only. Repeats and echoes are the shares of a person's three-word runs that they, or only someone else, " +
    "had already said. Reading ease, terms and phrases assume English.";
  return { title: "Who spoke, and how", note, blocks };
}

export function transcriptSections(transcripts: readonly Transcript[]): Section[] {
  return transcripts.map(({ label, turns }) => ({
    title: `Transcript: ${label}`,
    detail: true,
    blocks: [turnsBlock(turns)],
  }));
}

export function transcriptFacts({ descriptions }: TranscriptAnalysis): Fact[] {
  const total = (of: (description: Description) => number) =>
    formatCount(descriptions.reduce((sum, description) => sum + of(description), 0));
  const groups = descriptions.length > 1 ? ` in ${counted(descriptions.length, "group")}` : "";
  return [
    { label: "Participants", value: total((each) => each.speakers.length) + groups },
    { label: "Turns", value: total((each) => each.turns) },
    { label: "Words", value: total((each) => each.words) },
  ];
}

/** The findings for any transcripts, human or simulated. */
export function transcriptReport(analysis: TranscriptAnalysis, transcripts: readonly Transcript[]) {
  return {
    facts: transcriptFacts(analysis),
    sections: [
      ...themeSections(analysis, transcripts),
      participationSection(analysis, transcripts),
      ...transcriptSections(transcripts),
    ],
  };
}
