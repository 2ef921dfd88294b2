import type { Simulator } from "./hint.ts";
import type { Persona } from "./persona.ts";

/** A question as declared. `@sondage/instruments` defines the types, and the further keys that each one takes. */
export interface Item {
  id: string;
  type: string;
  text: string;
  /** As declared, from low to high for a scale. */
  options?: string[];
  /** The options form a scale: it may be reversed, is never shuffled, and has a mean. */
  ordered?: boolean;
}

/** What one persona sees of an item whose content is drawn for each respondent, as a conjoint task's is. */
export interface Tailoring {
  /** Replaces the item's text. It is sent as it is, with nothing piped in. */
  text?: string;
  /** Offers only these of the item's options, in this order unless the item shuffles them. */
  options?: string[];
  /** What was drawn. It is recorded with the answer. */
  assignment?: Record<string, string>;
  /** For the demo model: the option that this persona would pick, of those offered in declared order. */
  simulate?: (simulator: Simulator, offered: string[]) => string;
}

/** `position` is the persona's place in the panel. The same arguments must always give the same result. */
export type Tailor = (itemId: string, persona: Pick<Persona, "id">, position: number) => Tailoring | undefined;
