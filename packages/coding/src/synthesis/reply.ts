import { fold, type JsonSchema, jsonIn, type Parsed } from "@sondage/core";
import { z } from "zod";
import { looseList, referenceSchema, replySchema } from "../reply-schema.ts";

const line = z.string().trim().min(1);
const prose = looseList(line).transform((lines) => lines.join(" "));

const quotationSchema = z.object({ answer: referenceSchema.optional().catch(undefined), text: line });

const themeSchema = z.object({
  name: line,
  description: prose,
  answers: looseList(referenceSchema),
  merges: looseList(referenceSchema),
  quotations: looseList(
    z.preprocess((given) => (typeof given === "string" ? { text: given } : given), quotationSchema),
  ),
});

const findingsSchema = z.object({
  summary: prose,
  themes: looseList(z.preprocess((given) => (typeof given === "string" ? { name: given } : given), themeSchema)),
  agreements: looseList(line),
  disagreements: looseList(line),
  surprises: looseList(line),
  recommendation: prose,
  tags: looseList(line),
});

/** A synthesis as the model wrote it, before its references are checked. */
export type Draft = z.output<typeof findingsSchema>;

export function parseDraft(text: string, tags: readonly string[]): Parsed<Draft> {
  const draft = findingsSchema.safeParse(jsonIn(text)).data;
  if (!draft?.summary) return { problem: 'Reply with one JSON object that has a "summary" and the other keys listed.' };
  const known = new Map(tags.map((tag) => [fold(tag), tag]));
  return { value: { ...draft, tags: [...new Set(draft.tags.flatMap((tag) => known.get(fold(tag)) ?? []))] } };
}

export function draftSchema(step: "read" | "merge", tags: readonly string[], themes: number): JsonSchema {
  // Under a grammar, a small model goes on adding to a list until it runs out of tokens, so each has a limit.
  const numbers = z.array(z.number()).max(100);
  const lines = z.array(z.string()).max(4);
  const evidence = {
    read: { answers: numbers, quotations: z.array(z.strictObject({ answer: z.number(), text: z.string() })).max(2) },
    merge: { merges: numbers },
  };
  return replySchema({
    themes: z.array(z.strictObject({ name: z.string(), description: z.string(), ...evidence[step] })).max(themes),
    summary: z.string(),
    agreements: lines,
    disagreements: lines,
    surprises: lines,
    recommendation: z.string(),
    ...(tags.length > 0 && { tags: z.array(z.enum(tags)).max(tags.length) }),
  });
}
