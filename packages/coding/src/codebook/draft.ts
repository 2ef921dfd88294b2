import { fold, type Runner, randomFor, shuffled, wording } from "@sondage/core";
import { codingPrompts } from "../prompts.ts";
import { hasText, type SourceText } from "../source-text.ts";
import { synthesize } from "../synthesis/synthesize.ts";
import type { CodingOptions } from "./apply.ts";
import type { Codebook } from "./codebook.ts";

/** A theme that one text in fifty voices is almost sure to turn up in a sample of this size. */
export const DRAFT_SAMPLE = 300;

/**
 * Drafts a codebook from a random sample of the texts, for a person to revise. Its examples are checked quotations.
 * @throws Parked when a call cannot be answered now.
 */
export async function draftCodebook(
  texts: readonly SourceText[],
  runner: Runner,
  options: CodingOptions & { maxCodes?: number },
): Promise<{ codebook: Codebook | null; warnings: string[] }> {
  const key = [...options.key, "draft"];
  const sample = shuffled(texts.filter(hasText), randomFor(key)).slice(0, DRAFT_SAMPLE);
  const instruction = wording(codingPrompts, options.prompts)("draft_instruction");
  const found = await synthesize(sample, runner, { ...options, key, instruction, maxThemes: options.maxCodes ?? 8 });
  const distinct = new Map(found.themes.map((theme) => [fold(theme.name), theme]));
  if (distinct.size === 0) {
    return { codebook: null, warnings: [`No codebook was drafted. ${found.problem ?? "The model named no theme."}`] };
  }
  const codes = [...distinct.values()].map(({ name, description, quotations }) => ({
    name,
    ...(description && { definition: description }),
    examples: quotations.slice(0, 2).map((quotation) => quotation.text),
  }));
  return { codebook: { codes, multiple: true }, warnings: found.warnings };
}
