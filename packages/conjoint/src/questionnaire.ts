import type { Item, Row, Simulator, Status, Tailor } from "@sondage/core";
import type { ConjointPrompts } from "./prompts.ts";

export interface QuestionnaireOptions {
  seed: number;
  prompts?: Partial<ConjointPrompts>;
}

/** Ordinary items, and the function that draws what each respondent sees in them. */
export interface Questionnaire {
  items: (Item & Record<string, unknown>)[];
  tailor: Tailor;
}

/** What is needed of an answer. A response from `@sondage/instruments` has it all. */
export interface TaskAnswer {
  persona_id: string;
  item_id: string;
  status: Status;
  response: string | null;
  score?: number | null;
  /** As the tailor gave it. */
  assignment?: Record<string, string>;
  source_id?: string;
  weight?: number;
  model?: string;
  replicate?: number;
}

/** The columns that say who answered. One persona on two models, or in two replicates, is two respondents. */
export function respondentColumns(answer: TaskAnswer): Row {
  const { persona_id, source_id = persona_id, weight = 1, model = null, replicate = 1 } = answer;
  const respondent = [persona_id, model, replicate].filter((part) => part !== null).join("/");
  return { respondent, persona_id, source_id, model, replicate, weight };
}

export const respondentColumnNames = ["respondent", "persona_id", "source_id", "model", "replicate", "weight"];

/** The index of the highest utility once Gumbel noise is added, which is a logit choice. */
export function simulatedChoice(utilities: number[], { random }: Simulator): number {
  const felt = utilities.map((utility) => utility - Math.log(-Math.log(random())));
  return felt.indexOf(Math.max(...felt));
}
