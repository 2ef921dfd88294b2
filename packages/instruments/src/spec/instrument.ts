import { type Image, textSchema } from "@sondage/core";
import { z } from "zod";
import { itemSchema } from "../items/registry.ts";
import { conditionSchema } from "./condition.ts";
import { experimentSchema } from "./experiment.ts";
import { elicitSchema, idSchema } from "./item.ts";
import { stimulusSchema } from "./stimulus.ts";

/** As the target of a jump or a route, ends the interview. */
export const END = "__end__";
export const END_OF_BLOCK = "__end_of_block__";

const itemsSchema = z.array(itemSchema).min(1, "Give at least one item.");
const shuffleItemsSchema = z.boolean().optional().describe("Gives each persona the items in a balanced order.");

const blockSchema = z.strictObject({
  id: idSchema,
  title: textSchema.optional().describe("For people; it is not sent."),
  stimulus: stimulusSchema.optional().describe("Text or an image that all of the block's items refer to."),
  experiment: textSchema.optional().describe("The experiment that the block's items are outcomes of."),
  show_if: conditionSchema.optional().describe("The block is asked only when this holds."),
  shuffle_items: shuffleItemsSchema,
  items: itemsSchema,
});

const contentKeys = {
  items: itemsSchema.optional().describe("Shorthand for one block."),
  shuffle_items: shuffleItemsSchema,
  blocks: z.array(blockSchema).min(1).optional(),
  shuffle_blocks: z
    .union([z.boolean(), z.array(textSchema), z.array(z.array(textSchema))])
    .optional()
    .describe("`true`, the ids of the blocks that trade places, or several such lists."),
};

export const routeSchema = z.strictObject({
  if: z
    .strictObject({
      field: z.enum(["summary", "recommendation", "themes", "agreements", "disagreements", "surprises"]),
      op: z.enum(["contains", "equals", "matches"]),
      value: textSchema,
    })
    .optional()
    .describe("A test of this round's synthesis. In a list, any entry may pass."),
  goto: textSchema.optional().describe("The round that comes next if the test passes, or `__end__`."),
  else: textSchema.optional().describe("In the last clause: the round that comes next otherwise."),
});

const roundSchema = z.strictObject({
  id: idSchema,
  ...contentKeys,
  depends_on: textSchema.optional().describe("This round follows that one."),
  extension: z.boolean().optional().describe("This round is asked last, wherever the routes ended."),
  route_when: z.array(routeSchema).min(1).optional().describe("Picks the next round; the first match wins."),
});

const constantSchema = z.union([z.string(), z.number(), z.array(z.string())]);

const variableSchema = z.union([
  constantSchema,
  z.strictObject({
    cases: z.array(z.strictObject({ if: conditionSchema, value: constantSchema })).min(1),
    else: constantSchema.optional(),
  }),
]);

const synthesisSchema = z.strictObject({
  model: textSchema.optional(),
  instruction: textSchema.optional().describe("Replaces the analyst's instruction."),
  temperature: z.number().min(0).max(2).optional(),
  tags: z.array(textSchema).optional().describe("Labels to look for, beside those that `route_when` tests."),
  failure_threshold: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("Goes on without the answers that failed calls hold up, to this share. By default it waits for them."),
});

export const instrumentSchema = z.strictObject({
  title: textSchema.optional(),
  memory: z
    .enum(["none", "full"])
    .optional()
    .describe("`none` (the default): a request holds the persona and one item. `full`: one conversation."),
  randomize: z.boolean().optional().describe("Shuffles choices and reverses scales for half. True by default."),
  elicit: elicitSchema.optional(),
  embedding_model: textSchema.optional().describe("The model that embeds answers for `elicit: similarity`."),
  tempering: z.number().positive().optional().describe("T in p^(1/T), for `logprobs` and `similarity`. 1 by default."),
  items_per_request: z.int().min(1).max(100).optional().describe("Asks up to this many items at once. 1 by default."),
  system_prompt: textSchema.optional().describe("Replaces the system prompt. {persona} is the persona's text."),
  variables: z
    .record(textSchema, variableSchema)
    .optional()
    .describe("Values for {NAME}: a constant, or `cases` of which the first that holds gives the value."),
  experiments: z.array(experimentSchema).optional(),
  synthesis: z
    .union([z.boolean(), synthesisSchema])
    .optional()
    .describe("Summarises each round and the whole. By default, only the rounds that routing or piping needs."),
  ...contentKeys,
  rounds: z.array(roundSchema).min(1).max(200).optional().describe("The whole panel finishes a round before the next."),
});

/** A questionnaire as written: plain data. Give one of `items`, `blocks` and `rounds`. */
export type Instrument = z.infer<typeof instrumentSchema>;
export type RoundSpec = z.infer<typeof roundSchema>;
export type BlockSpec = z.infer<typeof blockSchema>;
export type RouteSpec = z.infer<typeof routeSchema>;

/** A copy in which `read` has replaced each image's path with its data. It is told where the path was written. */
export function withImages(spec: Instrument, read: (file: string, path: PropertyKey[]) => Image): Instrument {
  function visit(value: unknown, path: PropertyKey[]): unknown {
    if (typeof value === "string") return IMAGE_PATH.test(path.join("\n")) ? read(value, path) : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((each, index) => visit(each, [...path, index]));
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, visit(each, [...path, key])]));
  }
  return visit(spec, []) as Instrument;
}

// An arm, a variable or a schema's property may also be called "image".
const IMAGE_PATH = /(^|\n)((items|blocks)\n\d+\nstimulus|experiments\n\d+\n(stimuli\n\d+|arms\n.+(\n\d+)?))\nimage$/;
