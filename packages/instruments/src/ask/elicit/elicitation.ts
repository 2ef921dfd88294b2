import type { Parsed, Reply, Simulator } from "@sondage/core";
import type { Task, View } from "../../items/item-type.ts";
import type { Menu } from "../../parse/menu.ts";
import type { Question } from "../../plan/types.ts";
import type { Answer } from "../../response.ts";
import type { Posed } from "../pose.ts";
import type { Respondent } from "../respondent.ts";
import type { Session } from "../session.ts";

/** One way to get an answer out of a model. All of them give the same `Answer`. */
export interface Elicitation {
  task(question: Question, view: View): Task;
  /** How many of the likeliest tokens to ask for. */
  logprobs?: number;
  /** `given` is the JSON value that the model gave, or else its reply as text. */
  read(given: unknown, posed: Posed, reply: Reply, session: Session): Parsed<Answer>;
  /** A plausible `given`, for the demo model; `undefined` leaves it to fill the schema. */
  simulate(simulator: Simulator, posed: Posed): unknown;
  /** Finishes an answer that needs a second call. */
  complete?(answer: Answer, posed: Posed, respondent: Respondent, session: Session): Promise<Answer> | Answer;
}

/** Scales amounts to sum to 1, after raising each to the power 1/`tempering`. */
export function normalised(amounts: number[], tempering = 1): number[] {
  const largest = Math.max(...amounts);
  const tempered = amounts.map((amount) => (amount / largest) ** (1 / tempering));
  const total = tempered.reduce((a, b) => a + b, 0);
  return tempered.map((amount) => amount / total);
}

/** The answer for a chance of each option, in declared order. Its score is the expectation over the scale's points. */
export function spreadAnswer(chances: number[], { declared }: Menu): Answer {
  let onScale = 0;
  let sum = 0;
  for (const [index, { option }] of declared.entries()) {
    if (option.score === null) continue;
    onScale += chances[index]!;
    sum += chances[index]! * option.score;
  }
  return {
    response: declared[chances.indexOf(Math.max(...chances))]!.option.label,
    score: onScale > 0 ? sum / onScale : null,
    probabilities: Object.fromEntries(declared.map(({ option }, index) => [option.label, chances[index]!])),
  };
}

/** A reply that names one option where chances were wanted: all of the chance goes to that option. */
export function certainAnswer(given: unknown, { question, view }: Posed, note: string): Parsed<Answer> {
  const parsed = question.type.parse(given, view);
  if (!("value" in parsed)) return parsed;
  const chances = view.menu.declared.map(({ option }) => Number(option.label === parsed.value.response));
  return { value: { ...spreadAnswer(chances, view.menu), note } };
}
