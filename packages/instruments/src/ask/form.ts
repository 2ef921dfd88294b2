import type { Hint, JsonSchema, Reply } from "@sondage/core";
import { objectSchema } from "../items/item-type.ts";
import { jsonOf } from "../parse/given.ts";
import { openingOf, wholeMembers } from "../parse/opening.ts";
import type { Say } from "../prompts.ts";
import { elicitations } from "./elicit/index.ts";
import { type Envelope, envelopeOf } from "./envelope.ts";
import { answersIn, keyOf } from "./page-reply.ts";
import { type Posed, replyLines } from "./pose.ts";

/** One or more questions as a single request. */
export interface Form {
  text: string;
  schema: JsonSchema | undefined;
  max_tokens: number;
  /** What a reply gives for each question. */
  open(reply: Reply): unknown[];
  /** Says which question a problem with the reply concerns. */
  blame(index: number, problem: string): string;
  simulate: Hint["reply"];
}

const canSimulate = ({ question }: Posed): boolean => question.elicit !== "answer" || "simulate" in question.type;

/**
 * What a reply gives if it was cut off. It counts only where the answer was over by then: "1" may have been going to be
 * 10, a list may have gone on, and a model that weighs the options has not yet picked one.
 */
function beforeCut(text: string, envelope: Envelope, { question, view }: Posed): unknown {
  if (question.elicit === "logprobs" || jsonOf(text) !== undefined) return envelope.open(text);
  const json = wholeMembers(text);
  if (json !== undefined)
    return question.type.shape === "object" || question.elicit !== "answer" ? undefined : envelope.open(json);
  const answerIn = (part: string | undefined) => {
    const parsed = question.type.parse(part, view);
    return "value" in parsed ? parsed.value.response : undefined;
  };
  const opening = answerIn(openingOf(text)?.opening);
  return opening !== undefined && opening === answerIn(text) ? text : undefined;
}

function singleForm(posed: Posed): Form {
  const { question, view, task } = posed;
  const envelope = envelopeOf(task.schema);
  const { simulate } = elicitations[question.elicit];
  return {
    text: [view.text, replyLines(posed)].filter(Boolean).join("\n"),
    schema: envelope.schema,
    max_tokens: task.max_tokens,
    open: ({ text, finish }) => [
      finish === "length" && envelope.schema ? beforeCut(text, envelope, posed) : envelope.open(text),
    ],
    blame: (_, problem) => problem,
    simulate: canSimulate(posed) ? (simulator) => envelope.seal(simulate(simulator, posed)) : undefined,
  };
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
    open: ({ text, finish }) => answersIn(text, page, finish === "length"),
    blame: (index, problem) => say("page_part", { key: keyOf(index), text: problem }),
    simulate: page.every(canSimulate)
      ? (simulator) => JSON.stringify(byKey((posed) => elicitations.answer.simulate(simulator, posed)))
      : undefined,
  };
}

export const formOf = (page: Posed[], say: Say): Form =>
  page.length === 1 ? singleForm(page[0]!) : pageForm(page, say);
