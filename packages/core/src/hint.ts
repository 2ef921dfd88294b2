import type { Persona } from "./persona.ts";
import type { Random } from "./random.ts";

/** Tells the demo model what a plausible reply looks like. Without `reply` it fills the schema, or writes a remark. */
export interface Hint {
  /** Who answers. Personas that share attributes share tastes. */
  persona?: Pick<Persona, "id" | "attributes">;
  /** Writes the reply text. Only the demo model runs it, so a paid call spends nothing on it. */
  reply?: (simulator: Simulator) => string;
}

/** A simulated respondent: seeded, offline, and consistent from one call to the next. */
export interface Simulator {
  /** This call's own random stream. */
  random: Random;
  /** How much this persona likes a named thing: roughly standard normal, part shared by all, part by attribute. */
  taste(thing: string): number;
  /** This persona's chance of each option, in declared order. An ordered scale has a single peak. */
  probabilities(topic: string, options: readonly string[], ordered?: boolean): number[];
  /** The index of an option, drawn from `probabilities`. */
  pick(topic: string, options: readonly string[], ordered?: boolean): number;
  /** A sentence or two of opinion on a topic, in the first person. */
  remark(topic: string): string;
}
