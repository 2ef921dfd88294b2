import type { Key } from "@sondage/core";
import type { CodingPrompts } from "../prompts.ts";
import type { Quotation } from "../quotations.ts";

export interface SynthesisOptions {
  /** Starts every call's key: the seed, then whatever tells this synthesis from the run's others. */
  key: Key;
  /** What the study is about. */
  topic?: string;
  /** Labels to route on, such as `price`. The model says which apply, by meaning. */
  tags?: readonly string[];
  /** Replaces the analyst's instruction. The answers and the shape of the reply are still sent. */
  instruction?: string;
  model?: string;
  temperature?: number;
  /** The most themes to report; 6 by default. */
  maxThemes?: number;
  prompts?: Partial<CodingPrompts>;
}

export interface Theme {
  name: string;
  description: string;
  /** How many different people wrote the texts in `text_ids`; `null` if the model pointed to none. */
  personas: number | null;
  /** The texts that the model placed under this theme. */
  text_ids: string[];
  quotations: Quotation[];
}

export interface Findings {
  summary: string;
  themes: Theme[];
  agreements: string[];
  disagreements: string[];
  surprises: string[];
  recommendation: string;
  /** The given tags that apply, strongest first, spelt as given. */
  tags: string[];
}

/** Unless `status` is `valid`, the findings are empty and `problem` says why. */
export interface Synthesis extends Findings {
  /** `skipped`: there was no text to read. */
  status: "valid" | "invalid" | "refused" | "skipped";
  problem: string | null;
  /** The reply that could not be used. */
  response_text: string | null;
  /** The texts, and their authors, that the findings cover. */
  n_texts: number;
  n_personas: number;
  /** Quotations that the model gave and no text holds. */
  dropped_quotations: number;
  warnings: string[];
}

/** The findings from some of the texts. */
export interface Part extends Findings {
  text_ids: string[];
  dropped_quotations: number;
}

export interface Failure {
  status: "invalid" | "refused";
  problem: string;
  response_text: string;
  text_ids: string[];
}
