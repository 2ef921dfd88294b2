import { textSchema } from "@sondage/core";
import {
  benchmarkSchema,
  correctSchema,
  fieldingKeys,
  instrumentSchema,
  pretestSchema,
  robustnessSchema,
} from "@sondage/instruments";
import { panelSchema } from "@sondage/panels";
import { z } from "zod";
import { commonKeys } from "../../kind.ts";
import { packUseSchema } from "../../packs/in-study.ts";

export const surveySchema = z.strictObject({
  kind: z.literal("survey").optional(),
  ...commonKeys,
  ...fieldingKeys,
  panel: panelSchema.describe("Who answers."),
  instrument: z
    .union([textSchema, instrumentSchema, packUseSchema])
    .describe("The questionnaire, a pack, or the path of a file that holds it, which may be a Qualtrics .qsf."),
  by: z
    .array(textSchema)
    .optional()
    .describe("The persona attributes to break results down by. By default, up to six that have a handful of levels."),
  benchmark: benchmarkSchema.optional().describe("People's shares for some of the items, to compare the panel with."),
  correct: correctSchema.optional().describe("A pilot of real people, to correct the estimates with."),
  robustness: robustnessSchema.optional().describe("Asks it all again in other ways, to see which results hold."),
  pretest: pretestSchema.optional().describe("Probes of how the questions are understood, and a control for wordings."),
});

export type SurveySpec = z.output<typeof surveySchema>;
