import type { Hint, JsonSchema } from "@sondage/core";
import { objectSchema } from "../items/item-type.ts";
import { isRecord, jsonOf } from "../parse/given.ts";
import type { Say } from "../prompts.ts";
import { elicitations } from "./elicit/index.ts";
import { envelopeOf } from "./envelope.ts";
import { type Posed, replyLines } from "./pose.ts";

/** One or more questions as a single request. */
export interface Form {
  text: string;
  schema: JsonSchema | undefined;
  max_tokens: number;
  /** What a reply gives for each question. */
  open(text: string): unknown[];
  /** Says which question a problem with the reply concerns. */
  blame(index: number, problem: string): string;
  simulate: Hint["reply"];
}

const canSimulate = ({ question }: Posed): boolean => question.elicit !== "answer" || "simulate" in question.type;

function singleForm(posed: Posed): Form {
  const { question, view, task } = posed;
  const envelope = envelopeOf(task.schema);
  const { simulate } = elicitations[question.elicit];
  return {
    text: [view.text, replyLines(posed)].filter(Boolean).join("\n"),
    schema: envelope.schema,
    max_tokens: task.max_tokens,
    open: (text) => [envelope.open(text)],
    blame: (_, problem) => problem,
    simulate: canSimulate(posed) ? (simulator) => envelope.seal(simulate(simulator, posed)) : undefined,
  };
}

const keyOf = (index: number): string => `q${index + 1}`;

/** The answers under `q1`, `q2`…, in JSON or one to a line. */
function answersIn(text: string): Record<string, unknown> {
  const json = jsonOf(text);
  const pairs = isRecord(json)
    ? Object.entries(json)
    : [...text.matchAll(/^\W{0,8}(q\d+)\W{0,4}?[:.)=][ *]*(.+)$/gim)].map((match) => [match[1]!, match[2]] as const);
  return Object.fromEntries(pairs.map(([key, value]) => [key.toLowerCase(), value]));
}

/** Neighbours that share a stem or their options have them written once. */
function pageText(page: Posed[], say: Say): string {
  const endings = page.map(replyLines);
  const continues = (index: number): boolean => {
    const [previous, posed] = [page[index - 1], page[index]];
    if (!previous || !posed || endings[index - 1] !== endings[index]) return false;
    return previous.row === undefined ? posed.row === undefined : previous.question.unit === posed.question.unit;
  };
  const lines = page.flatMap(({ stem, row }, index) => [
    ...(row !== undefined && !continues(index) ? [stem] : []),
    say("page_part", { key: keyOf(index), text: row ?? stem }),
    ...(continues(index + 1)
      ? []
      : [`${continues(index) ? say("page_shared", { lines: endings[index]! }) : endings[index]}\n`]),
  ]);
  return [...lines, say("page", { keys: `q1 to ${keyOf(page.length - 1)}` })].join("\n");
}

function pageForm(page: Posed[], say: Say): Form {
  const byKey = <T>(value: (posed: Posed) => T) =>
    Object.fromEntries(page.map((posed, index) => [keyOf(index), value(posed)]));
  return {
    text: pageText(page, say),
    schema: objectSchema(byKey(({ task }) => task.schema ?? { type: "string" })),
    max_tokens: page.reduce((sum, { task }) => sum + task.max_tokens, 0),
    open(text) {
      const answers = answersIn(text);
      return page.map((_, index) => answers[keyOf(index)]);
    },
    blame: (index, problem) => say("page_part", { key: keyOf(index), text: problem }),
    simulate: page.every(canSimulate)
      ? (simulator) => JSON.stringify(byKey((posed) => elicitations.answer.simulate(simulator, posed)))
      : undefined,
  };
}

export const formOf = (page: Posed[], say: Say): Form =>
  page.length === 1 ? singleForm(page[0]!) : pageForm(page, say);
