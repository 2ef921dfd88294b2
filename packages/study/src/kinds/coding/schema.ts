import { codebookSchema } from "@sondage/coding";
import { textSchema } from "@sondage/core";
import { z } from "zod";
import { commonKeys } from "../../kind.ts";

const column = (what: string) => textSchema.optional().describe(what);

export const codingSchema = z.strictObject({
  kind: z.literal("coding"),
  ...commonKeys,
  data: textSchema.describe("A table with a text in each row, or the folder of a saved run."),
  text: column("The column of texts. Default: text, response, answer or comment."),
  id: column("The column that names each text. Default: the row's number."),
  question: textSchema.optional().describe("The question that the texts answer, shown to the model."),
  item: textSchema.optional().describe("For a saved survey: the one open item to code. Default: all of them."),
  codebook: z
    .union([textSchema, codebookSchema])
    .optional()
    .describe("A codebook, or its file: YAML, JSON or a table. Drafted from the texts when absent."),
  single: z.boolean().default(false).describe("Gives each text at most one code."),
  draft_only: z.boolean().default(false).describe("Drafts a codebook and stops, so that you can revise it first."),
  by: z.array(textSchema).default([]).describe("Columns, or personas' attributes, to split the counts by."),
  weights: column("The column of weights."),
  cluster: column("The column that names each text's author, where one wrote several."),
  human: z
    .union([z.boolean(), textSchema])
    .default(false)
    .describe("People's codes: a column of lists, or true for a 1-or-0 column named after each code."),
});

export type CodingSpec = z.output<typeof codingSchema>;
