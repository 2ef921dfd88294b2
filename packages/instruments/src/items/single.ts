import { InputError, textSchema } from "@sondage/core";
import { z } from "zod";
import { withoutTop } from "../parse/opening.ts";
import { readOne } from "../parse/options.ts";
import { chanceOf } from "../response.ts";
import { itemSchemaOf, singleKeys } from "../spec/item.ts";
import { type ItemType, type Measure, meanScore, type View } from "./item-type.ts";
import { readSpecified, simulateSpecified, withSpecify } from "./specify.ts";

const AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"];
const MAX_POINTS = 21;

/** What the types that take one option share. */
const single = {
  shape: "single",
  task(view: View) {
    const instruction = view.say("single", { code: view.menu.codeName });
    return withSpecify({ instruction, schema: view.menu.codeSchema, max_tokens: 48 }, view);
  },
  parse: (given, { menu, text }) =>
    readSpecified(given, menu, (picked) => {
      const read = readOne(picked, menu, text);
      return "value" in read ? { value: { response: read.value.option.label, score: read.value.option.score } } : read;
    }),
  simulate(simulator, view) {
    const { declared, ordered } = view.menu;
    const points = declared.filter((entry) => entry.option.score !== null);
    const pool = points.length > 1 && simulator.random() > 0.05 ? points : declared;
    const labels = pool.map((entry) => entry.text);
    const entry = pool[simulator.pick(view.text, labels, ordered && pool.length === points.length)]!;
    return simulateSpecified(entry.value, [entry], view);
  },
} satisfies Partial<ItemType>;

const shares = (labels: string[]): Measure[] =>
  labels.map((label) => ({
    quantity: "share",
    level: label,
    kind: "share",
    of: (answer) => chanceOf(answer, label),
  }));

const choiceSchema = itemSchemaOf("choice", {
  ...singleKeys,
  ordered: z.boolean().optional().describe("The options form a scale: reversed for half, never shuffled, and scored."),
});

export const choiceType: ItemType<z.infer<typeof choiceSchema>> = {
  ...single,
  schema: choiceSchema,
  scaleStart: (item) => (item.ordered ? 1 : undefined),
  measures: (item, labels) => (item.ordered ? [...shares(labels), meanScore] : shares(labels)),
};

const likertSchema = itemSchemaOf("likert", singleKeys);

export const likertType: ItemType<z.infer<typeof likertSchema>> = {
  ...single,
  schema: likertSchema,
  options: (item) => item.options ?? (item.options_from ? [] : AGREEMENT),
  scaleStart: () => 1,
  measures: (_, labels) => [...shares(labels), meanScore],
};

const ratingSchema = itemSchemaOf("rating", {
  ...singleKeys,
  min: z.int().describe("The lowest point."),
  max: z.int().describe("The highest point."),
  labels: z.record(z.string(), textSchema).optional().describe("Words for some of the points, by number."),
}).omit({ options: true, options_from: true });

export const ratingType: ItemType<z.infer<typeof ratingSchema>> = {
  ...single,
  schema: ratingSchema,
  parse: (given, view) => single.parse(withoutTop(given, view.item.max), view),
  check({ min, max, labels = {} }) {
    if (max <= min) throw new InputError(`The highest point must be above the lowest, ${min}.`, { path: ["max"] });
    if (max - min >= MAX_POINTS) {
      throw new InputError(`A rating has at most ${MAX_POINTS} points. Use type: number.`, { path: ["max"] });
    }
    const stray = Object.keys(labels).find((key) => !/^(0|-?[1-9]\d*)$/.test(key) || +key < min || +key > max);
    if (stray !== undefined) {
      throw new InputError(`"${stray}" is not a point from ${min} to ${max}.`, { path: ["labels", stray] });
    }
  },
  options: ({ min, max, labels = {} }) =>
    Array.from({ length: max - min + 1 }, (_, step) => `${min + step} ${labels[min + step] ?? ""}`.trim()),
  scaleStart: (item) => item.min,
  measures: (_, labels) => [...shares(labels), meanScore],
};
