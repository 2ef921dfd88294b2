import type { DesignSpec } from "../design/schema.ts";

/** Who answered, and how to weigh and cluster them. The strings here and in `ChoiceOptions` name columns. */
export interface SampleOptions {
  respondent: string;
  /** The independent unit, where several respondents share one. The respondent, by default. */
  cluster?: string;
  weights?: string;
  /** By default `cr2` below 500 clusters, and `cr1` from there, where the two hardly differ. */
  se?: "cr0" | "cr1" | "cr2";
}

/** How to read a long table, which has one row for each profile shown. */
export interface ChoiceOptions extends SampleOptions {
  /** A choice (1 or 0, true or false, yes or no) or a rating. */
  outcome: string;
  /** Those of the design, by default. */
  attributes?: readonly string[];
  /** Gives the order of levels, their probabilities and the forbidden combinations. Without it, levels are sorted. */
  design?: DesignSpec;
  /** The reference level of some attributes. The first level, by default. */
  reference?: Readonly<Record<string, string>>;
  /** Tells one respondent's tasks apart. */
  task?: string;
  /** 1 on the rows that stand for choosing none of the profiles. */
  none?: string;
  /** On the rows of a repeated task, the task that it repeats. Those rows serve only to measure reliability. */
  repeatOf?: string;
}
