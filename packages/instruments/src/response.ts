import type { Status } from "@sondage/core";

/** One persona's answer to one item, on one model and replicate. */
export interface Response {
  persona_id: string;
  item_id: string;
  status: Status;
  /** The option as declared, or the open text. For a distribution, its likeliest option. */
  response: string | null;
  /** The 1-based place on the declared scale (its expectation, for a distribution), or the number given. */
  score: number | null;
  /** The reply as received. */
  response_text: string | null;
  /** The options in the order shown. */
  option_order: string[] | null;
  /** The persona's analysis weight. */
  weight: number;
  /** The independent unit: standard errors cluster on it. */
  source_id: string;
  round: string;
  /** From 1. */
  replicate: number;
  model: string;
  provider: string;
  /** The arm, factor levels and stimulus that this persona was assigned for this item. */
  assignment?: Record<string, string>;
  /** An answer that is more than one label: a selection, a ranking, an allocation or an object. */
  value?: unknown;
  /** The chance of each declared option, summing to 1, when a distribution was elicited. */
  probabilities?: Record<string, number>;
  /** Why the answer is not valid. */
  error?: string;
}
