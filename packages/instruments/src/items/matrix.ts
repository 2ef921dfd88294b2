import { InputError, textSchema } from "@sondage/core";
import { z } from "zod";
import { conditionSchema } from "../spec/condition.ts";
import { idSchema, itemSchemaOf, singleKeys } from "../spec/item.ts";
import type { GroupType } from "./item-type.ts";

const rowSchema = z.union([
  textSchema,
  z.strictObject({
    id: idSchema.optional().describe("Reported as `MATRIX.id`; the row's number by default."),
    text: textSchema,
    show_if: conditionSchema.optional(),
  }),
]);

const schema = itemSchemaOf("matrix", {
  ...singleKeys,
  rows: z.array(rowSchema).min(1).max(100).describe("The statements or things that are each answered."),
  ordered: z.boolean().optional().describe("The options form a scale. True by default."),
  multiple: z.boolean().optional().describe("Each row takes all the options that apply."),
  min: z.int().min(0).optional().describe("With `multiple`: the fewest to pick in a row; 1 by default."),
  shuffle_rows: z.boolean().optional().describe("Gives each persona the rows in a balanced order."),
}).omit({ follow_ups: true });

export const matrixType: GroupType<z.infer<typeof schema>> = {
  schema,
  check({ multiple, ordered = true, options, options_from }) {
    if ((multiple || !ordered) && !options && !options_from) {
      throw new InputError("A matrix that is not a scale needs its options.", { path: ["options"] });
    }
  },
  parts({ rows, multiple, min, ordered = true, options, options_from, dont_know, randomize, elicit, anchors }) {
    const type = multiple ? "multi" : ordered ? "likert" : "choice";
    const item = { type, options, options_from, dont_know, randomize, elicit, anchors, ...(multiple && { min }) };
    return rows.map((row, index) => ({
      id: String(index + 1),
      ...(typeof row === "string" ? { text: row } : row),
      item,
    }));
  },
};
