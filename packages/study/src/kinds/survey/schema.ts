import { textSchema } from "@sondage/core";
import { fieldingKeys, instrumentSchema } from "@sondage/instruments";
import { panelSchema } from "@sondage/panels";
import { z } from "zod";
import { commonKeys } from "../../kind.ts";

export const surveySchema = z.strictObject({
  kind: z.literal("survey").optional(),
  ...commonKeys,
  ...fieldingKeys,
  panel: panelSchema.describe("Who answers."),
  instrument: z
    .union([textSchema, instrumentSchema])
    .describe("The questionnaire, or the path of a file that holds it."),
  by: z
    .array(textSchema)
    .optional()
    .describe("The persona attributes to break results down by. By default, up to six that have a handful of levels."),
});

export type SurveySpec = z.output<typeof surveySchema>;
