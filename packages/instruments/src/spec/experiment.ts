import { labelsSchema, textSchema } from "@sondage/core";
import { z } from "zod";
import { idSchema } from "./item.ts";
import { stimulusKeys, stimulusSchema } from "./stimulus.ts";

export const experimentSchema = z.strictObject({
  id: idSchema.describe("Items and blocks name it under `experiment`."),
  arms: z
    .union([labelsSchema, z.record(textSchema, z.union([stimulusSchema, z.array(stimulusSchema).min(1)]))])
    .optional()
    .describe("Arm names, or each arm's stimulus or list of stimuli. The first arm is the reference."),
  factors: z
    .record(textSchema, z.union([labelsSchema, z.record(textSchema, z.string().trim())]))
    .optional()
    .describe("A factorial design: each factor's levels, or each level's name and wording. {FACTOR} pipes it."),
  text: z
    .union([textSchema, z.array(textSchema).min(1)])
    .optional()
    .describe("The vignette of a factorial design, or several versions of it."),
  stimuli: z
    .union([textSchema, z.array(z.strictObject({ levels: z.record(textSchema, textSchema), ...stimulusKeys })).min(1)])
    .optional()
    .describe(
      "In place of `text`: finished stimuli, each with the levels of its cell; or a materials run or its table.",
    ),
});

export type ExperimentSpec = z.infer<typeof experimentSchema>;
