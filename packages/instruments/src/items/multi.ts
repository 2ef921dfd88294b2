import { InputError, type Parsed } from "@sondage/core";
import { z } from "zod";
import type { Menu } from "../parse/menu.ts";
import { readMany } from "../parse/options.ts";
import type { Answer } from "../response.ts";
import { itemSchemaOf, optionKeys } from "../spec/item.ts";
import type { ItemType } from "./item-type.ts";
import { readSpecified, simulateSpecified, withSpecify } from "./specify.ts";

const schema = itemSchemaOf("multi", {
  ...optionKeys,
  min: z.int().min(0).optional().describe("The fewest to pick; 1 by default. An exclusive option is exempt."),
  max: z.int().min(1).optional().describe("The most to pick."),
});

type Multi = z.infer<typeof schema>;

/** The limits for this persona, who may be offered fewer options than the item declares. */
function limits(item: Multi, menu: Menu): { min: number; max: number; offered: number } {
  const offered = menu.entries.filter((entry) => !entry.option.exclusive).length;
  return { min: Math.min(item.min ?? 1, offered), max: Math.min(item.max ?? offered, offered), offered };
}

const countText = (min: number, max: number): string => (min === max ? `exactly ${min}` : `${min} to ${max}`);

function read(given: unknown, item: Multi, menu: Menu): Parsed<Answer> {
  const { min, max } = limits(item, menu);
  const parsed = readMany(given, menu, { allowNone: min === 0 });
  if (!("value" in parsed)) return parsed;
  const picked = menu.declared.filter((entry) => parsed.value.includes(entry));
  const exclusive = picked.find((entry) => entry.option.exclusive);
  if (exclusive && picked.length > 1) return { problem: `"${exclusive.text}" cannot be picked with others.` };
  if (!exclusive && (picked.length < min || picked.length > max)) {
    return { problem: `Pick ${countText(min, max)} of the options.` };
  }
  const labels = picked.map((entry) => entry.option.label);
  return { value: { response: labels.join("; "), score: null, value: labels } };
}

export const multiType: ItemType<Multi> = {
  schema,
  shape: "multiple",
  check({ min = 0, max, options, options_from }) {
    const most = Math.min(max ?? Infinity, options && !options_from ? options.length : Infinity);
    if (min > most) throw new InputError(`No more than ${most} can be picked. Lower "min".`, { path: ["min"] });
  },
  task(view) {
    const { menu, say } = view;
    const { min, max, offered } = limits(view.item, menu);
    const values = { code: menu.codeName, count: countText(min, max) };
    const exclusive = menu.declared.filter((entry) => entry.option.exclusive);
    const instruction = [
      say(min <= 1 && max === offered ? "multi" : "multi_count", values),
      ...exclusive.map((entry) => say("exclusive", { label: entry.text })),
    ].join(" ");
    const schema = { type: "array", items: menu.codeSchema, minItems: Math.min(min, 1), maxItems: Math.max(max, 1) };
    return withSpecify({ instruction, schema, max_tokens: 48 + 12 * menu.entries.length }, view);
  },
  parse: (given, { item, menu }) => readSpecified(given, menu, (picked) => read(picked, item, menu)),
  simulate(simulator, view) {
    const { min, max } = limits(view.item, view.menu);
    const liked = view.menu.declared
      .filter((entry) => !entry.option.exclusive)
      .map((entry) => ({ entry, liking: simulator.taste(entry.text) + 2 * simulator.random() - 1.2 }))
      .sort((a, b) => b.liking - a.liking);
    const count = Math.min(max, liked.filter(({ liking }) => liking > 0).length);
    const none = count === 0 && view.menu.declared.find((entry) => entry.option.exclusive);
    const picked = none ? [none] : liked.slice(0, Math.max(min, count)).map(({ entry }) => entry);
    const codes = picked.map((entry) => entry.value);
    return simulateSpecified(codes, picked, view);
  },
  measures: (_, labels) =>
    labels.map((label) => ({
      quantity: "share",
      level: label,
      kind: "share",
      of: (answer) => Number((answer.value as string[]).includes(label)),
    })),
};
