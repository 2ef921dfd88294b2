import { checked, InputError, isInputError } from "@sondage/core";
import { z } from "zod";
import { itemSchema } from "./items/registry.ts";
import { MAIN_ROUND } from "./plan/outline.ts";
import { planOf } from "./plan/plan.ts";
import type { Question } from "./plan/types.ts";
import type { Instrument } from "./spec/instrument.ts";

/** All of a request that a later item can change, by depending on its answer. */
const formOf = ({ elicit, item }: Question): string => `${elicit} ${"list" in item && item.list}`;

/**
 * The instrument with a last round that every route leads to, in which personas remember all that came before. A
 * question is open unless it gives a `type`. Every earlier request stays as it was.
 */
export function withExtension(
  instrument: Instrument,
  round: string,
  questions: readonly (string | Record<string, unknown>)[],
): Instrument {
  const written = questions.map((question, index) => ({
    ...{ id: `${round.replaceAll("-", "_")}_${index + 1}`, type: "open", memory: "full" },
    ...(typeof question === "string" ? { text: question } : question),
  }));
  const added = { id: round, extension: true, items: checked(z.array(itemSchema), written, "The added questions") };
  const { items, blocks, shuffle_items, shuffle_blocks, rounds, ...rest } = instrument;
  const earlier = rounds ?? [{ id: MAIN_ROUND, items, blocks, shuffle_items, shuffle_blocks }];
  const extended = { ...rest, rounds: [...earlier, added] };
  try {
    const after = planOf(extended).questions;
    const changed = planOf(instrument).questions.find((before, index) => formOf(before) !== formOf(after[index]!));
    if (!changed) return extended;
    throw new InputError(`They need "${changed.id}" in a form in which it was not asked. Do not refer to its answer.`);
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(`The questions of ${round} cannot be added. ${error.message}`, { cause: error });
  }
}
