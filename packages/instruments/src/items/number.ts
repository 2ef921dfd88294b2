import { InputError, normalDraw, textSchema } from "@sondage/core";
import { z } from "zod";
import { readNumber } from "../parse/number.ts";
import { withoutTop } from "../parse/opening.ts";
import { itemSchemaOf } from "../spec/item.ts";
import { type ItemType, meanScore } from "./item-type.ts";

const numberKeys = {
  min: z.number().optional().describe("The least that is allowed."),
  max: z.number().optional().describe("The most that is allowed."),
  integer: z.boolean().optional().describe("Allows only whole numbers."),
  unit: textSchema.optional().describe("Such as `dollars` or `minutes`."),
};

const schema = itemSchemaOf("number", numberKeys);

type NumberItem = z.infer<typeof schema>;

function rangeText({ min, max }: NumberItem): string {
  if (min === undefined) return max === undefined ? "" : ` of at most ${max}`;
  return max === undefined ? ` of at least ${min}` : ` from ${min} to ${max}`;
}

const kindOf = (item: NumberItem): string => (item.integer ? "whole number" : "number");

export const numberType: ItemType<NumberItem> = {
  schema,
  shape: "number",
  check({ min = -Infinity, max = Infinity }) {
    if (max <= min) throw new InputError(`"max" must be above "min", which is ${min}.`, { path: ["max"] });
  },
  task: ({ item, say }) => ({
    instruction: say("number", {
      kind: kindOf(item),
      range: rangeText(item),
      unit: item.unit ? ` (${item.unit})` : "",
    }),
    schema: {
      type: item.integer ? "integer" : "number",
      ...(item.min !== undefined && { minimum: item.min }),
      ...(item.max !== undefined && { maximum: item.max }),
    },
    max_tokens: 48,
  }),
  parse(given, { item, text }) {
    const { min = -Infinity, max = Infinity } = item;
    const number = readNumber(withoutTop(given, item.max), item.unit, text);
    // On a scale that ends at 1, "1%" is not 1.
    const isPercent = max <= 1 && !item.unit && String(given).includes("%");
    if (
      number === undefined ||
      isPercent ||
      number < min ||
      number > max ||
      (item.integer && !Number.isInteger(number))
    ) {
      return { problem: `Give one ${kindOf(item)}${rangeText(item)}, in digits and with no other words.` };
    }
    return { value: { response: String(number), score: number } };
  },
  simulate(simulator, { item, text }) {
    const min = item.min ?? Math.min(0, (item.max ?? 100) - 100);
    const max = item.max ?? min + 100;
    const part = 1 / (1 + Math.exp(0.7 - (simulator.taste(text) + normalDraw(simulator.random)) / 2));
    const number = min + part * (max - min);
    const rounded = item.integer || max - min > 20 ? Math.round(number) : Number(number.toPrecision(3));
    return Math.min(max, Math.max(min, rounded));
  },
  measures: () => [meanScore],
};
