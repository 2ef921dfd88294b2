import { textSchema } from "@sondage/core";
import { z } from "zod";

const imageSchema = z.strictObject({
  media_type: z.enum(["image/png", "image/jpeg", "image/webp", "image/gif"]),
  data: z.string().min(1).describe("Base64."),
});

export const stimulusKeys = {
  id: textSchema.optional().describe("Names the stimulus in the results."),
  text: z.string().trim().optional(),
  image: z.union([textSchema, imageSchema]).optional().describe("The path of a PNG, JPEG, WebP or GIF file."),
};

export const stimulusSchema = z.union([z.string().trim(), z.strictObject(stimulusKeys)]);

/** Text, an image or both, shown before a question. */
export type StimulusSpec = z.infer<typeof stimulusSchema>;
