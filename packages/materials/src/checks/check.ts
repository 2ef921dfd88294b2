import { type Row, textSchema } from "@sondage/core";
import { z } from "zod";
import type { LabelledText, MaterialSet } from "../material.ts";

const share = z.number().min(0).max(1);
const termList = z.array(textSchema);

export const checkSettingsSchema = z
  .strictObject({
    length: z.number().min(0).default(0.2).describe("The largest gap in mean words, as a share of the overall mean."),
    readability: z.number().min(0).default(2).describe("The largest gap in mean Flesch–Kincaid grade."),
    language: textSchema.optional().describe("The texts' language, such as en or fr. Readability needs English."),
    leakage: share.default(0).describe("The share of texts that may hold a leaking term."),
    leakage_terms: termList.optional().describe("Terms that no text may hold, in place of the level labels."),
    extra_terms: termList.default([]).describe("More terms that no text may hold, such as synonyms of the labels."),
    allowed_terms: termList.default([]).describe("Labels or words that are not leaks."),
    min_overlap: share.default(0.1).describe("Conditions that share less of their vocabulary get a note."),
    max_overlap: share.default(0.9).describe("Conditions that share more of their vocabulary fail."),
    max_similarity: z.number().min(0.3).max(1).default(0.75).describe("More alike than this is a near-duplicate."),
    min_words: z.int().min(1).optional().describe("The fewest words that a text may have."),
    max_words: z.int().min(1).optional().describe("The most words that a text may have."),
    required_terms: termList.default([]).describe("Terms that every text must hold."),
    skip: termList.default([]).describe("Checks to leave out, by name."),
  })
  .refine((each) => each.min_overlap <= each.max_overlap, "min_overlap cannot exceed max_overlap.")
  .refine((each) => (each.min_words ?? 0) <= (each.max_words ?? Infinity), "min_words cannot exceed max_words.");

export type CheckSettings = z.output<typeof checkSettingsSchema>;

/** A text that needs attention. With `advice`, which is addressed to the model, it can be regenerated. */
export interface Flag {
  material_id: string;
  reason: string;
  advice?: string;
}

export interface Finding {
  status: "pass" | "fail" | "not_checked";
  /** One sentence that gives the figure and its limit, or why there is none. */
  summary: string;
  notes?: string[];
  flags?: Flag[];
  figures?: Record<string, number | null>;
  /** Such as `by_condition` or `pairwise`. */
  tables?: Record<string, Row[]>;
}

export interface CheckInput {
  set: MaterialSet;
  /** The materials that have both a text and a condition. */
  texts: LabelledText[];
  /** Those texts by the level of one factor, or by cell. A level whose texts are all missing has an empty list. */
  groups: Map<string, LabelledText[]>;
  settings: CheckSettings;
}

/** A local check. Give your own to `checkMaterials` or `registerTextCheck`. */
export interface TextCheck {
  name: string;
  /** Run for each factor as well as for the cells. Otherwise it runs once, with the cells as its groups. */
  perFactor?: boolean;
  /** `null` when the settings do not ask for this check. */
  run(input: CheckInput): Finding | null;
}

export const notChecked = (summary: string): Finding => ({ status: "not_checked", summary });

export const ONE_CONDITION = notChecked("There is only one condition, so there is nothing to compare.");

/** A value at its limit passes, whatever rounding did to it. */
export const exceeds = (value: number, limit: number): boolean => value > limit + 1e-9;

/** Computes a measure once per text, however many factors it is compared on. */
export function perText<T>(measure: (text: string) => T): (material: LabelledText) => T {
  const known = new WeakMap<LabelledText, { text: string; value: T }>();
  return (material) => {
    if (known.get(material)?.text !== material.text) {
      known.set(material, { text: material.text, value: measure(material.text) });
    }
    return known.get(material)!.value;
  };
}
