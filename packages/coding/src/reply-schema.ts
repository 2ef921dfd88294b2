import type { JsonSchema } from "@sondage/core";
import { z } from "zod";

/** The JSON Schema to send for a reply of these keys. */
export function replySchema(shape: z.ZodRawShape): JsonSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(z.strictObject(shape));
  return schema;
}

/** Reads a list that a model may have left out, given as a lone entry, or filled in part with other things. */
export function looseList<T>(entry: z.ZodType<T>) {
  return z
    .unknown()
    .optional()
    .transform((value) => [value].flat().flatMap((each) => entry.safeParse(each).data ?? []));
}

/** A number that refers to an entry of a prompt's list: `3`, `"3"` or `"[3]"`. */
export const referenceSchema = z.union([
  z.int(),
  z
    .string()
    .regex(/^\[?\d+\]?$/)
    .transform((text) => Number(text.replace(/\D/g, ""))),
]);
