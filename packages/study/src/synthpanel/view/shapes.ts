import type { Theme } from "@sondage/coding";
import type { Status } from "@sondage/core";

// synthpanel's JSON. The fields that it lacks are marked as additions.

/** The four counts do not overlap. One that a server left out is `null`. */
export interface Usage {
  input_tokens: number | null;
  output_tokens: number | null;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
}

export interface Spending {
  usage: Usage;
  /** Such as `$0.0123`, or `unknown`. */
  cost: string;
}

export interface Answer {
  question: string;
  response: unknown;
  follow_up?: true;
  structured?: true;
  is_fallback?: boolean;
  extraction?: unknown;
  extraction_is_fallback?: boolean;
  extraction_error?: string;
  error?: true;
  /** Added: what aligns answers across personas. */
  item_id: string;
  /** Added, for an error: its kind, and any reply as received. */
  status?: Status;
  response_text?: string;
  /** Added: the reply ran into the output limit. */
  truncated?: true;
}

export interface Panelist extends Spending {
  persona: string;
  responses: Answer[];
  error: string | null;
  model: string;
  /** Added: it tells namesakes apart. */
  persona_id: string;
  /** Added: the id of the persona that this one rewrites. */
  variant_of?: string;
}

export interface Findings extends Spending {
  summary: string;
  themes: string[];
  agreements: string[];
  disagreements: string[];
  surprises: string[];
  recommendation: string;
  model: string;
  prompt_version: 1;
  /** Added: each theme's count of personas, and its checked quotations. */
  theme_details: (Pick<Theme, "name" | "description" | "personas"> & {
    quotations: { text: string; persona: string }[];
  })[];
  tags: string[];
  dropped_quotations: number;
}

export interface RoundView {
  name: string;
  results: Panelist[];
  synthesis: Findings | null;
  usage: Usage;
  extension?: true;
}

export interface Step {
  round: string;
  branch: string;
  next: string;
}

/** A question that was put, follow-ups included. */
export interface AskedQuestion {
  id: string;
  text: string;
  round: string;
  follow_up: boolean;
  options?: string[];
  /** An answer may name several of the options, joined by semicolons. */
  multiple?: true;
}
