/**
 * A report is plain data, and all its strings are plain text. Each kind of study describes its results once, and the
 * HTML, Markdown and terminal renderers and the studio all draw from that.
 */
export interface Report {
  title: string;
  /** What this is, such as "Survey" or "Conjoint analysis". */
  kind: string;
  /** Who gave the answers: personas on a model, the demo model, or whoever made the user's own file, which a model may have labelled. */
  source: "synthetic" | "simulated" | "supplied" | "labelled";
  /** The conclusion, which is shown first. */
  verdict?: Verdict;
  /** A few headline figures. */
  facts?: Fact[];
  warnings: string[];
  sections: Section[];
}

export type Tone = "good" | "caution" | "bad" | "neutral";

export interface Verdict {
  tone: Tone;
  headline: string;
  lines: string[];
}

export interface Fact {
  label: string;
  value: string;
}

export interface Section {
  title: string;
  /** How to read it. */
  note?: string;
  blocks: Block[];
  /** Background that the terminal's short view leaves out. */
  detail?: boolean;
}

export type Block = Text | List | Callout | Grid | IntervalChart | XyChart | Quotes | Turns | Verbatim | Card | Details;

export interface Text {
  type: "text";
  text: string;
  muted?: boolean;
}

export interface List {
  type: "list";
  items: string[];
}

export interface Callout extends Verdict {
  type: "callout";
}

/** A table of formatted cells. Columns of numbers are aligned to the right. */
export interface Grid {
  type: "table";
  columns: string[];
  rows: string[][];
}

/** `percent` shows a share of 0.25 as 25%, and `points` a difference of 0.25 as +25.0 pts. */
export type Unit = "number" | "percent" | "points";

export interface Point {
  estimate: number | null;
  ci_low?: number | null;
  ci_high?: number | null;
  /** One of the chart's `series`; the first when absent. */
  series?: string;
}

/** A dot, or a bar, and an interval for each row and series. An `Estimate` is a `Point`. */
export interface IntervalChart {
  type: "intervals";
  unit: Unit;
  /** A heading is drawn wherever it differs from that of the row before. */
  rows: { label: string; heading?: string; points: Point[] }[];
  series?: string[];
  bars?: boolean;
  /** Fitted to the data when absent. */
  domain?: [number, number];
  /** Where to draw the line of no effect. */
  reference?: number;
  /** What the axis measures. */
  axis?: string;
}

/** Curves, or a scatter plot. */
export interface XyChart {
  type: "xy";
  x: { label: string; unit: Unit };
  y: { label: string; unit: Unit };
  series: { name: string; line?: boolean; points: { x: number; y: number; label?: string }[] }[];
  /** Gives both axes one scale, and draws the line where they agree. */
  diagonal?: boolean;
}

export interface Quotes {
  type: "quotes";
  /** `turn` links the quotation to the turn with that id. */
  quotes: { text: string; speaker: string; turn?: string }[];
}

export interface Turns {
  type: "turns";
  turns: { id: string; speaker: string; text: string; moderator?: boolean }[];
}

/** Text whose spacing matters, such as a prompt. */
export interface Verbatim {
  type: "verbatim";
  text: string;
}

/** Blocks that belong together under a title, such as one item's results. */
export interface Card {
  type: "card";
  title: string;
  note?: string;
  blocks: Block[];
}

/** Blocks that stay folded until the reader opens them. The terminal leaves them out. */
export interface Details {
  type: "details";
  title: string;
  blocks: Block[];
}

/** The label that every rendering carries. */
export const sourceNotice: Record<Report["source"], string | null> = {
  synthetic: "Synthetic data: language-model personas gave these answers, not people.",
  simulated: "Simulated, synthetic data: the offline demo model made these answers up. They say nothing about people.",
  supplied: null,
  labelled: "Model-labelled: the texts were supplied, and a language model gave the codes and themes, not people.",
};
