import type { CodingPrompts, Synthesis } from "@sondage/coding";
import { InputError, type Key, type Persona, type Runner, type Tailor } from "@sondage/core";
import type { Plan } from "../plan/types.ts";
import { type InstrumentPrompts, type Say, sayWith } from "../prompts.ts";

/** Who answers on which model, and how often. */
export interface Fielding {
  /** Each model's weight. The personas are split in proportion, except those that name a model of their own. */
  models?: Record<string, number>;
  /** Every persona answers on each of `models`, and the estimates mix the models by weight. */
  blend?: boolean;
  /** How many times each persona is interviewed; 1 by default. It never counts as more people. */
  replicates?: number;
}

/** A round that was asked, and where the panel went from it. */
export interface RoundResult {
  round: string;
  synthesis: Synthesis | null;
  /** `linear`, `else -> x`, or the clause that held, as in `themes contains 'fare' -> x`. */
  branch: string;
  /** The next round, or `__end__`. */
  next: string;
  /** Present when the route fell through to `else`, or could not be tested. */
  warning?: string;
}

export interface InterviewOptions extends Fielding {
  seed: number;
  /** Follows the seed in every call's key, to keep these calls apart from others on the same personas. */
  key?: Key;
  /** Shows everyone the options in one order, whatever the instrument says. Pinned options keep their places. */
  order?: "declared" | "reversed";
  /** Draws what each persona sees of an item, as a conjoint does. */
  tailor?: Tailor;
  /** Names a persona's arm in an experiment. With `undefined`, it is drawn. */
  armOf?: (persona: Persona, experiment: string) => string | undefined;
  prompts?: Partial<InstrumentPrompts>;
  codingPrompts?: Partial<CodingPrompts>;
  onRound?: (result: RoundResult) => void;
  /** Hears the synthesis of all the rounds, when the instrument asks for one. */
  onSynthesis?: (synthesis: Synthesis) => void;
}

/** What all the interviews of one administration share. */
export interface Session {
  plan: Plan;
  runner: Runner;
  options: InterviewOptions;
  say: Say;
  /** The start of every call's key. */
  key: Key;
  /** The latest synthesis, which later rounds may quote. */
  findings: Synthesis | null;
}

export function sessionOf(plan: Plan, runner: Runner, options: InterviewOptions): Session {
  const { system_prompt, embedding_model } = plan.spec;
  if (embedding_model && runner.describe(embedding_model).embeds === false) {
    const remedy = "Name a model such as openai:text-embedding-3-small.";
    throw new InputError(`The embedding_model "${embedding_model}" has a provider with no embeddings. ${remedy}`);
  }
  return {
    plan,
    runner,
    options,
    say: sayWith({ ...options.prompts, ...(system_prompt && { system: system_prompt }) }),
    key: [options.seed, ...(options.key ?? [])],
    findings: null,
  };
}
