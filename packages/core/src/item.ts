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
