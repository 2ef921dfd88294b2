import {
  checked,
  counted,
  fill,
  fold,
  InputError,
  type Random,
  type Row,
  randomFor,
  range,
  shuffled,
  textSchema,
} from "@sondage/core";
import { z } from "zod";
import { designColumns, isLabelledText, type MaterialSet } from "../material.ts";
import { type MaterialsPrompts, materialsPrompts } from "../prompts.ts";
import { rubricShape } from "../rubric.ts";

/** With no digit or vowel, a spreadsheet cannot take a code for a number or a date, nor a coder for a word. */
const CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ";
const CODE_LENGTH = 7;

const coderNames = z
  .array(textSchema)
  .min(1)
  .refine((names) => new Set(names.map(fold)).size === names.length, "Give each coder a different name.");

const sheetTaskSchema = z.strictObject({
  ...rubricShape,
  /** How many coders, or their names. */
  coders: z.union([z.int().min(1).max(1000), coderNames]).default(1),
  /** Fresh randomness, such as a UUID. Whoever knows it can undo the blinding, so it is stored in the key alone. */
  blindingSeed: textSchema,
});

export type SheetTask = z.input<typeof sheetTaskSchema>;

export interface RatingSheets {
  sheets: { rater: string; rows: Row[] }[];
  /** For the researcher alone. */
  key: Row[];
  instructions: string;
  warnings: string[];
}

function distinctCodes(count: number, random: Random): string[] {
  const codes = new Set<string>();
  const letter = (): string => CODE_LETTERS[Math.floor(random() * CODE_LETTERS.length)]!;
  while (codes.size < count) codes.add(range(CODE_LENGTH).map(letter).join(""));
  return [...codes];
}

/** Tier 3: a blinded, separately shuffled sheet for each coder, their instructions, and the key that undoes the blinding. */
export function ratingSheets(set: MaterialSet, task: SheetTask, prompts: Partial<MaterialsPrompts> = {}): RatingSheets {
  const { dimensions, scale, coders, blindingSeed } = checked(sheetTaskSchema, task, "The rating task");
  const texts = set.materials.filter(isLabelledText);
  if (texts.length === 0) throw new InputError("No row has both a text and a condition, so there is nothing to rate.");
  const codes = distinctCodes(texts.length, randomFor([blindingSeed, "codes"]));
  const names = Object.keys(dimensions);
  const emptyCells = Object.fromEntries(names.map((name) => [name, null]));

  const raters = typeof coders === "number" ? range(coders).map((i) => `coder_${i + 1}`) : coders;
  const sheets = raters.map((rater) => ({
    rater,
    rows: shuffled(texts.entries(), randomFor([blindingSeed, "order", rater])).map(([i, { text }]) => ({
      material_id: codes[i]!,
      text,
      rater,
      ...emptyCells,
    })),
  }));
  const key = texts.map(({ material_id, levels, text }, i) => ({
    material_id: codes[i]!,
    original_material_id: material_id,
    ...designColumns(levels, set.factors),
    text,
    dimensions: JSON.stringify(names),
    scale_min: scale[0],
    scale_max: scale[1],
    blinding_seed: blindingSeed,
  }));
  const questions = Object.entries(dimensions).map(([name, question]) => `${name}: ${question}`);
  const values = { low: scale[0], high: scale[1], questions: questions.join("\n") };
  const template = prompts.coderInstructions ?? materialsPrompts.coderInstructions;
  const unusable = set.materials.length - texts.length;
  return {
    sheets,
    key,
    instructions: fill(template, (name) => values[name as keyof typeof values]),
    warnings: unusable > 0 ? [`Left out for want of a text or a condition: ${counted(unusable, "row")}.`] : [],
  };
}
