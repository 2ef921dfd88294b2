import { looseName, textSchema } from "@sondage/core";
import { z } from "zod";

/** Columns of the tables that this package writes. A dimension or factor of the same name would overwrite one. */
const RESERVED = new Set(
  `material_id original_material_id condition condition_id text rater dimension dimensions rating rater_model persona status
  scale_min scale_max response_text source round blinding_seed generator served_model version replicate system prompt
  revision replaces reason synthetic simulated levels material attention`.split(/\s+/),
);

/** A check on a record's keys, which become column names. */
export function columnNames(what: string, allowed: (names: string[]) => string[] = () => []) {
  return (record: object, context: z.RefinementCtx): void => {
    const names = Object.keys(record);
    if (names.length === 0) context.addIssue({ code: "custom", message: `Give at least one ${what}.` });
    const taken = new Set([...RESERVED].filter((name) => !allowed(names).includes(name)));
    for (const name of names) {
      const column = looseName(name);
      const message = `A ${what} cannot be called "${name}", because another column has that name. Rename it.`;
      if (taken.has(column)) context.addIssue({ code: "custom", path: [name], message });
      taken.add(column);
    }
  };
}

export const dimensionsSchema = z
  .record(textSchema, textSchema)
  .superRefine(columnNames("dimension"))
  .describe("What raters judge: a short name for each dimension, and the question to put to them.");

export const scaleSchema = z
  .tuple([z.int(), z.int()])
  .refine(([low, high]) => low < high, "Give the lowest point, then a higher one, such as [1, 7].")
  .describe("The lowest and highest rating.");

export type Scale = [low: number, high: number];

export const DEFAULT_SCALE: Scale = [1, 7];

/** What is rated and on what scale, for models and people alike. */
export const rubricShape = { dimensions: dimensionsSchema, scale: scaleSchema.default(DEFAULT_SCALE) };
