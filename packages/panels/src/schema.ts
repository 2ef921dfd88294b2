import { fold, settingsSchema, textSchema } from "@sondage/core";
import { z } from "zod";

const MAX_PERSONAS = 1_000_000;

const namesSchema = z.array(textSchema).min(1, "Name at least one.");

/** Reads `51%`, `51,5 %` and `0,51`. `1,200` may be a count or a decimal, and is left to be refused. */
function typedShare(typed: unknown): unknown {
  const [, digits, percent] = (typeof typed === "string" && /^(\d*[.,]?\d+)\s*(%?)$/.exec(typed)) || [];
  if (digits === undefined || (!percent && /^[1-9]\d*,\d{3}$/.test(digits))) return typed;
  return Number(`${digits.replace(",", ".")}${percent && "e-2"}`);
}

const sharesSchema = z
  .record(textSchema, z.preprocess(typedShare, z.number().min(0, "A share cannot be negative.")))
  .superRefine((shares, context) => {
    if (!Object.values(shares).some((share) => share > 0)) {
      context.addIssue({ code: "custom", message: "Give at least one level a share above 0, such as {urban: 0.8}." });
    }
    const seen = new Set<string>();
    for (const level of Object.keys(shares)) {
      if (seen.has(fold(level))) {
        context.addIssue({
          code: "custom",
          path: [level],
          message: `"${level}" repeats an earlier level. Remove one.`,
        });
      }
      seen.add(fold(level));
    }
  });

export const marginsSchema = z
  .record(textSchema, sharesSchema)
  .refine((margins) => Object.keys(margins).length > 0, "Name at least one attribute, with its levels and shares.");

export const sizeSchema = z
  .int()
  .min(1, "A panel needs at least 1 persona.")
  .max(MAX_PERSONAS, `A panel holds at most ${MAX_PERSONAS.toLocaleString("en-US")} personas.`);

export const rowNumbersSchema = z.array(z.int().min(1, "Rows are numbered from 1.")).min(1, "Select at least one row.");

export const overridesSchema = settingsSchema
  .pick({ temperature: true, top_p: true, max_tokens: true })
  .extend({ model: textSchema.optional() });

export const preparedSchema = z
  .array(z.union([textSchema, z.record(z.string(), z.unknown())]))
  .min(1, "Give at least one persona.");

export const trimSchema = z.number().gt(1, "The trim is a multiple of the mean weight, so it must be above 1.");

export const variantCountSchema = z.int().min(0).max(20, "Ask for at most 20 variants of each persona.");

const valueSchema = z.union([textSchema, z.number()]);

const SOURCES = ["margins", "data", "personas", "audience"] as const;

type Source = (typeof SOURCES)[number];

const TABLES: Source[] = ["data", "personas"];

/** The keys that only some sources can use. */
const APPLIES_TO: Record<string, Source[]> = {
  quotas: ["margins"],
  columns: TABLES,
  answers: TABLES,
  questions: TABLES,
  weights: TABLES,
  id: TABLES,
  rows: TABLES,
  where: TABLES,
};

/** The study file's `panel:` key. */
export const panelSchema = z
  .strictObject({
    n: sizeSchema
      .optional()
      .describe("How many personas to draw. Without it, each row or prepared persona is used once."),
    margins: marginsSchema.optional().describe("Shares by attribute and level. Attributes are independent."),
    quotas: z.boolean().optional().describe("With margins: meet them exactly (the default), or draw at random."),
    data: textSchema.optional().describe("A microdata file. Whole rows are drawn, with replacement."),
    personas: z
      .union([textSchema, preparedSchema])
      .optional()
      .describe("Prepared personas: a list, a file or a pack name. us-adults is built in, and needs n."),
    audience: textSchema.optional().describe("A description of an audience, from which the model writes n personas."),
    template: textSchema
      .optional()
      .describe("The persona text, with {field} placeholders. By default, a list of fields."),
    columns: namesSchema
      .optional()
      .describe(
        "The background fields to keep. Beside a template, those that it does not use are stored but not sent.",
      ),
    answers: z
      .union([z.literal("all"), namesSchema])
      .optional()
      .describe(
        "Columns to show as earlier answers, under their questions; all means every other but ids and weights.",
      ),
    questions: z
      .record(textSchema, textSchema)
      .optional()
      .describe("Question wording by column, in place of the file's variable labels."),
    weights: textSchema.optional().describe("The column of survey weights."),
    id: textSchema.optional().describe("The column that identifies a person. Rows that share it count once."),
    rows: rowNumbersSchema.optional().describe("Use only these rows, numbered from 1 below the header."),
    where: z
      .record(textSchema, z.union([valueSchema, z.array(valueSchema).min(1, "Give at least one value.")]))
      .optional()
      .describe("Use only rows with these values, such as {region: [South, West]}."),
    rake: z
      .strictObject({
        targets: marginsSchema.describe("Target shares by attribute and level."),
        trim: trimSchema.optional().describe("The largest weight allowed, as a multiple of the mean."),
      })
      .optional()
      .describe("Weights the panel to target margins."),
    variants: variantCountSchema
      .optional()
      .describe("Model-written variants to add for each persona, as a sensitivity check."),
    keep_originals: z.boolean().optional().describe("With variants: false replaces each persona with its variants."),
    credit: textSchema.optional().describe("The credit that the source data asks for, shown in reports."),
  })
  .superRefine((spec, context) => {
    const refuse = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
    const [source, second] = SOURCES.filter((key) => spec[key] !== undefined);
    if (!source) return refuse([], "Say where the personas come from: give margins, data, personas or audience.");
    if (second) return refuse([second], `A panel has one source. Remove ${source} or ${second}.`);
    if (spec.n === undefined && !TABLES.includes(source)) {
      refuse([source], `A panel from ${source} needs n, the number of personas.`);
    }
    for (const [key, value] of Object.entries(spec)) {
      const sources = APPLIES_TO[key];
      if (value === undefined || !sources || sources.includes(source)) continue;
      refuse([key], `${key} goes with ${sources.join(" or ")}, not with ${source}. Remove it.`);
    }
  })
  .describe("Who answers: personas from margins, microdata, prepared rows or an audience description.");

export type PanelSpec = z.infer<typeof panelSchema>;

/** Shares by attribute and level. Each attribute's are rescaled to total 1, so percentages and counts will do. */
export type Margins = z.infer<typeof marginsSchema>;

/** A description, or any fields. A list, such as of traits, is joined with commas. `model` picks its model. */
export type PreparedPersona = z.infer<typeof preparedSchema>[number];
