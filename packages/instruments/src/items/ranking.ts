import { z } from "zod";
import { readMany } from "../parse/options.ts";
import type { Answer } from "../response.ts";
import { itemSchemaOf, optionKeys } from "../spec/item.ts";
import type { ItemType, Measure, View } from "./item-type.ts";

const schema = itemSchemaOf("ranking", {
  ...optionKeys,
  top: z.int().min(1).optional().describe("Ranks only this many; all by default."),
}).omit({ dont_know: true });

type Ranking = z.infer<typeof schema>;

const countOf = ({ item, menu }: View<Ranking>): number => Math.min(item.top ?? Infinity, menu.entries.length);

/** From 1, or 0 if the option was not ranked. */
const rankOf = (answer: Answer, label: string): number => (answer.value as string[]).indexOf(label) + 1;

export const rankingType: ItemType<Ranking> = {
  schema,
  shape: "ranking",
  task: (view) => ({
    instruction: view.say("ranking", {
      code: view.menu.codeName,
      count: `${countOf(view) === view.menu.entries.length ? "all" : "your top"} ${countOf(view)}`,
    }),
    schema: { type: "array", items: view.menu.codeSchema, minItems: countOf(view), maxItems: countOf(view) },
    max_tokens: 48 + 16 * countOf(view),
  }),
  parse(given, view) {
    const parsed = readMany(given, view.menu, { ranked: true });
    if (!("value" in parsed)) return parsed;
    const labels = parsed.value.map((entry) => entry.option.label);
    if (labels.length !== countOf(view) || new Set(labels).size < labels.length) {
      return { problem: `Give ${countOf(view)} different ${view.menu.codeName}s, in order.` };
    }
    return { value: { response: labels.join(" > "), score: null, value: labels } };
  },
  simulate: (simulator, view) =>
    view.menu.declared
      .map((entry) => ({ entry, liking: simulator.taste(entry.text) + 2 * simulator.random() }))
      .sort((a, b) => b.liking - a.liking)
      .slice(0, countOf(view))
      .map(({ entry }) => entry.value),
  measures(item, labels) {
    const each = (quantity: string, kind: Measure["kind"], of: (rank: number) => number | null) =>
      labels.map((label): Measure => ({ quantity, level: label, kind, of: (answer) => of(rankOf(answer, label)) }));
    const first = each("share_first", "share", (rank) => Number(rank === 1));
    // A mean over only those who ranked an option would flatter one that few did.
    if (item.top && item.top < labels.length) return [...first, ...each("share_top", "share", (rank) => +(rank > 0))];
    return [...first, ...each("mean_rank", "mean", (rank) => rank || null)];
  },
};
