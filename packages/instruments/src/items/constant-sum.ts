import { apportion } from "@sondage/core";
import { z } from "zod";
import { amountsSchema, readAmounts } from "../parse/amounts.ts";
import { itemSchemaOf, optionKeys } from "../spec/item.ts";
import type { ItemType } from "./item-type.ts";

const schema = itemSchemaOf("constant_sum", {
  ...optionKeys,
  total: z.number().positive().optional().describe("What the amounts add up to; 100 by default."),
}).omit({ dont_know: true });

export const constantSumType: ItemType<z.infer<typeof schema>> = {
  schema,
  shape: "allocation",
  task: ({ item, menu, say }) => ({
    instruction: say("constant_sum", { total: item.total ?? 100, code: menu.codeName }),
    schema: amountsSchema(menu),
    max_tokens: 48 + 16 * menu.entries.length,
  }),
  parse(given, { item: { total = 100 }, menu }) {
    const parsed = readAmounts(given, menu);
    if (!("value" in parsed)) return parsed;
    const sum = parsed.value.reduce((a, b) => a + b, 0);
    if (Math.abs(sum - total) > total * 1e-9) return { problem: `The amounts add up to ${sum}, not ${total}.` };
    const pairs = menu.declared.map((entry, index) => [entry.option.label, parsed.value[index]!] as const);
    const response = pairs.map(([label, amount]) => `${label}: ${amount}`).join("; ");
    return { value: { response, score: null, value: Object.fromEntries(pairs) } };
  },
  simulate(simulator, { item: { total = 100 }, menu }) {
    const likings = menu.declared.map((entry) => Math.exp(simulator.taste(entry.text) / 2 + simulator.random()));
    const twentieths = apportion(likings, 20);
    return Object.fromEntries(menu.declared.map((entry, index) => [entry.code, (twentieths[index]! * total) / 20]));
  },
  measures: (_, labels) =>
    labels.map((label) => ({
      quantity: "mean",
      level: label,
      kind: "mean",
      of: (answer) => {
        const amounts = answer.value as Record<string, number>;
        return Object.hasOwn(amounts, label) ? amounts[label]! : 0;
      },
    })),
};
