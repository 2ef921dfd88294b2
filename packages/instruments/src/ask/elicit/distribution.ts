import { apportion } from "@sondage/core";
import { amountsSchema, readAmounts } from "../../parse/amounts.ts";
import { certainAnswer, type Elicitation, normalised, spreadAnswer } from "./elicitation.ts";

/** Stated chances this far from their total are rescaled. Further off, they are not chances. */
const SLACK = 0.2;

/** The model states the chance of each option. */
export const statedDistribution: Elicitation = {
  task: (_, { menu, say }) => ({
    instruction: say("distribution", { code: menu.codeName }),
    schema: amountsSchema(menu),
    max_tokens: 48 + 16 * menu.entries.length,
  }),
  read(given, posed) {
    const { menu } = posed.view;
    const amounts = readAmounts(given, menu);
    if (!("value" in amounts)) {
      const named = certainAnswer(given, posed, "The model named one option, and stated no chances.");
      return "value" in named ? named : amounts;
    }
    const total = amounts.value.reduce((a, b) => a + b, 0);
    if ([1, 100].every((whole) => Math.abs(total / whole - 1) > SLACK)) {
      return { problem: `The percentages add up to ${total}. Make them add up to 100.` };
    }
    return { value: spreadAnswer(normalised(amounts.value), menu) };
  },
  simulate(simulator, { view: { menu, text } }) {
    const labels = menu.declared.map((entry) => entry.text);
    const percentages = apportion(simulator.probabilities(text, labels, menu.ordered), 100);
    return Object.fromEntries(menu.declared.map((entry, index) => [entry.code, percentages[index]]));
  },
};
