import type { Status } from "@sondage/core";

/** One persona's answer to one item, on one model and replicate. */
export interface Response {
  /** The row's place in key order (persona, model, replicate, item), from 0 and without gaps. */
  position: number;
  persona_id: string;
  /** A matrix row is `matrix.row`. */
  item_id: string;
  status: Status;
  /** The option as declared, or the open text. For a distribution, its likeliest option. */
  response: string | null;
  /** The point's own number, or else its place on the declared scale from 1 (the expectation, for a distribution), or the number given. */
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
  /** This model's part of a blend. */
  model_weight?: number;
  /** Where the item came in this persona's round, from 1, when items or blocks are shuffled. */
  item_position?: number;
  /** Where its block came, likewise. */
  block_position?: number;
  /** What this persona was assigned for this item: `arm`, each factor's level, and `stimulus` if the arm has several. */
  assignment?: Record<string, string>;
  /** An answer that is more than one label: a selection, a ranking, an allocation or an object. */
  value?: unknown;
  /** What was written beside an option that says "please specify". */
  other_text?: string;
  /** The chance of each declared option, summing to 1, when a distribution was elicited. */
  probabilities?: Record<string, number>;
  /** With log-probabilities, the part of the first token's probability that fell on the options. */
  label_mass?: number;
  /** Present when the reply ran into the output limit. */
  finish_reason?: "length";
  /** A caveat on a valid answer. */
  note?: string;
  /** Why the answer is not valid. */
  error?: string;
}

/** The fields of a row that an item type reads from a reply. */
export type Answer = Pick<
  Response,
  "response" | "score" | "value" | "other_text" | "probabilities" | "label_mass" | "note"
>;

/** 1 for the chosen option and 0 for the others, or else the chance that was stated. */
export const chanceOf = ({ response, probabilities }: Answer, label: string): number =>
  probabilities ? (Object.hasOwn(probabilities, label) ? probabilities[label]! : 0) : Number(response === label);
