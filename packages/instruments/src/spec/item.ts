import { textSchema } from "@sondage/core";
import { z } from "zod";
import { conditionSchema } from "./condition.ts";
import { stimulusSchema } from "./stimulus.ts";

const MAX_OPTIONS = 500;

export const idSchema = textSchema.regex(/^[^{}\n]*$/, "An id cannot hold braces or a line break.");

export const elicitSchema = z
  .enum(["answer", "distribution", "logprobs", "similarity"])
  .describe("How a single-choice item is answered: one option (the default), or a chance for each option.");

export type Elicit = z.infer<typeof elicitSchema>;

const optionSchema = z.union([
  textSchema,
  z.strictObject({
    label: textSchema,
    pinned: z.boolean().optional().describe("Keeps its place when the rest move. On a scale it has no score."),
    exclusive: z.boolean().optional().describe("In a multi-select, cannot be picked with others. Pinned by default."),
    specify: z.boolean().optional().describe("Asks for a few words beside it. Pinned by default."),
    code: z.number().optional().describe("Its value in the fielded questionnaire, for exports. Scores ignore it."),
    show_if: conditionSchema.optional().describe("Offered only when this holds."),
  }),
]);

export type OptionSpec = z.infer<typeof optionSchema>;

const optionsSchema = z.array(optionSchema).min(1, "Give at least one option.").max(MAX_OPTIONS);

/** The keys of every item that offers options. */
export const optionKeys = {
  options: optionsSchema.optional().describe("The options; a scale runs from low to high."),
  options_from: z
    .strictObject({
      item: textSchema,
      which: z.enum(["selected", "unselected", "shown"]).optional().describe("`selected` by default."),
    })
    .optional()
    .describe("Carries options forward from an earlier item, or from the list that an open answer gave."),
  dont_know: textSchema.optional().describe("A last, pinned option with this label."),
  randomize: z.boolean().optional().describe("Overrides the instrument's `randomize`."),
};

/** The keys of every item that takes one option. */
export const singleKeys = {
  ...optionKeys,
  elicit: elicitSchema.optional(),
  anchors: z
    .array(z.array(textSchema))
    .min(1)
    .optional()
    .describe("For `similarity`: sets of sentences, each with one sentence per scale point from low to high."),
};

const jumpSchema = z.strictObject({
  if: conditionSchema.optional().describe("Without a subject, tests this item's answer. Always, when absent."),
  goto: textSchema.describe("A later item or block of this round, `__end_of_block__`, or `__end__`."),
});

const followUpSchema = z.union([
  textSchema,
  z.strictObject({
    id: idSchema.optional().describe("`ITEM_1`, `ITEM_2`… by default."),
    text: textSchema,
    if: conditionSchema.optional().describe("Without a subject, tests the main answer."),
  }),
]);

const commonKeys = {
  id: idSchema.describe("Names the item in logic, piping and results."),
  text: textSchema.optional().describe("The question. It may pipe {answers.ID}, {persona.NAME} and variables."),
  instruction: z.string().trim().optional().describe("Replaces the line that says how to reply; empty for none."),
  stimulus: stimulusSchema.optional().describe("Text or an image shown before the question."),
  wordings: z
    .record(textSchema, textSchema)
    .optional()
    .describe("A split ballot: each arm's wording. It is the whole question, or fills {wording} in `text`."),
  experiment: textSchema.optional().describe("The experiment that this item is an outcome of."),
  show_if: conditionSchema.optional().describe("Asked only when this holds; otherwise `skipped`."),
  jumps: z.array(jumpSchema).optional().describe("After this item, the first jump that applies is taken."),
  screen_out_if: conditionSchema.optional().describe("Ends the interview. Without a subject, tests this answer."),
  follow_ups: z.array(followUpSchema).optional().describe("Open questions asked next, in the same conversation."),
  memory: z
    .union([z.enum(["none", "full"]), z.array(textSchema)])
    .optional()
    .describe("What the persona remembers here: `none`, `full`, or the ids of earlier items."),
  if_missing: z.string().optional().describe("Stands in for a piped value that is missing. Without it, skip."),
  fixed: z.boolean().optional().describe("Keeps its place when its block's items are shuffled."),
};

/** The schema of an item type: the keys that every item has, and its own. */
export function itemSchemaOf<const Name extends string, Keys extends z.ZodRawShape>(type: Name, keys: Keys) {
  return z.strictObject({ type: z.literal(type), ...commonKeys, ...keys });
}

/** What all items share. */
export type ItemBase = { type: string } & z.infer<z.ZodObject<typeof commonKeys>>;

/** An item of any type, with the keys that the engine itself acts on. */
export type AnyItem = ItemBase & z.infer<z.ZodObject<typeof singleKeys>>;
