import { textSchema } from "@sondage/core";
import { z } from "zod";

const valueSchema = z.union([textSchema, z.number()]);

export const sentiments = ["positive", "negative", "neutral"] as const;

export type Sentiment = (typeof sentiments)[number];

const subjectKeys = {
  item: textSchema.optional().describe("Tests the answer to this earlier item. A matrix row is `matrix.row`."),
  attribute: textSchema.optional().describe("Tests this persona attribute."),
  variable: textSchema.optional().describe("Tests this variable."),
  experiment: textSchema.optional().describe("Tests the persona's arm in this experiment."),
};

const testKeys = {
  equals: valueSchema.optional().describe("Is this option, text or number. Case is ignored."),
  not_equals: valueSchema.optional().describe("Has a value, and not this one."),
  one_of: z.array(valueSchema).min(1).optional().describe("Is one of these. For a multi-select, includes any of them."),
  contains: textSchema.optional().describe("Holds this text. For a multi-select or ranking, includes this option."),
  matches: textSchema.optional().describe("Matches this regular expression (RE2 syntax)."),
  at_least: valueSchema.optional().describe("A number or a point of the scale. For a multi-select, how many."),
  at_most: valueSchema.optional().describe("Like `at_least`."),
  above: valueSchema.optional().describe("Like `at_least`."),
  below: valueSchema.optional().describe("Like `at_least`."),
  answered: z.boolean().optional().describe("Has a valid answer, or a value."),
  shown: z.boolean().optional().describe("The item was asked."),
  sentiment: z.enum(sentiments).optional().describe("A model classifies the answer's tone as this."),
};

const comparisonSchema = z.strictObject({ ...subjectKeys, ...testKeys });

export const subjectNames = Object.keys(subjectKeys) as (keyof typeof subjectKeys)[];
export const testNames = Object.keys(testKeys) as (keyof typeof testKeys)[];

/** One subject with one or more tests, which must all hold; or else one of `all`, `any` and `not`. */
export interface Condition extends z.infer<typeof comparisonSchema> {
  all?: Condition[];
  any?: Condition[];
  not?: Condition;
}

const innerSchema: z.ZodType<Condition, Condition> = z.lazy(() => conditionSchema);

export const conditionSchema: z.ZodType<Condition, Condition> = comparisonSchema.extend({
  all: z.array(innerSchema).min(1).optional().describe("Every one of these conditions holds."),
  any: z.array(innerSchema).min(1).optional().describe("At least one of these conditions holds."),
  not: innerSchema.optional().describe("This condition does not hold."),
});
