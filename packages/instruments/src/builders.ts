import { checkInstrument } from "./check.ts";
import type { ItemSpec, ItemSpecs } from "./items/registry.ts";
import type { Instrument } from "./spec/instrument.ts";
import type { OptionSpec } from "./spec/item.ts";

/** A checked instrument, from its items and any settings, or from the whole of what a study file would hold. */
export function instrument(content: ItemSpec[] | Instrument, settings: Instrument = {}): Instrument {
  const spec = Array.isArray(content) ? { ...settings, items: content } : { ...settings, ...content };
  checkInstrument(spec);
  return spec;
}

type Rest<Type extends keyof ItemSpecs, Given extends string = never> = Omit<
  ItemSpecs[Type],
  "id" | "type" | "text" | Given
>;

const withKeys =
  <Type extends keyof ItemSpecs>(type: Type) =>
  (id: string, text: string, keys?: Rest<Type>) =>
    ({ id, type, text, ...keys }) as ItemSpecs[Type];

const withOptions =
  <Type extends keyof ItemSpecs>(type: Type) =>
  (id: string, text: string, options: OptionSpec[], keys?: Rest<Type, "options">) =>
    ({ id, type, text, options, ...keys }) as unknown as ItemSpecs[Type];

export const choice = withOptions("choice");
export const multi = withOptions("multi");
export const ranking = withOptions("ranking");
export const constantSum = withOptions("constant_sum");
export const open = withKeys("open");
export const number = withKeys("number");

/** A scale from low to high; five points of agreement by default. */
export function likert(
  id: string,
  text: string,
  options?: OptionSpec[],
  keys?: Rest<"likert", "options">,
): ItemSpecs["likert"] {
  return { id, type: "likert", text, ...(options && { options }), ...keys };
}

export function rating(id: string, text: string, keys: Rest<"rating">): ItemSpecs["rating"] {
  return { id, type: "rating", text, ...keys };
}

export function matrix(
  id: string,
  text: string,
  rows: ItemSpecs["matrix"]["rows"],
  keys?: Rest<"matrix", "rows">,
): ItemSpecs["matrix"] {
  return { id, type: "matrix", text, rows, ...keys };
}
