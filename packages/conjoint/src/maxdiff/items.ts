import {
  balancedOrder,
  checked,
  InputError,
  labelsSchema,
  type Row,
  randomFor,
  range,
  type Simulator,
  shuffled,
  textSchema,
} from "@sondage/core";
import { z } from "zod";
import { sayWith } from "../prompts.ts";
import {
  type Questionnaire,
  type QuestionnaireOptions,
  respondentColumnNames,
  respondentColumns,
  simulatedChoice,
  type TaskAnswer,
} from "../questionnaire.ts";
import { balancedSets } from "./blocks.ts";
import type { MaxDiffOptions } from "./scores.ts";

export const maxDiffSchema = z.strictObject({
  items: labelsSchema.min(3, "Give at least three.").max(100).describe("The things to rank."),
  best: textSchema.optional().describe("The question that asks for the top item of a set."),
  worst: textSchema.optional().describe("The question that then asks for the bottom one."),
  items_per_task: z.int().min(3).max(10).optional().describe("Items shown together; 4 by default."),
  tasks: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .describe("Sets for each respondent; by default enough to show each item three times."),
});

export type MaxDiffSpec = z.input<typeof maxDiffSchema>;

function checkMaxDiff(spec: MaxDiffSpec) {
  const maxDiff = checked(maxDiffSchema, spec, "The MaxDiff");
  const { length } = maxDiff.items;
  const size = maxDiff.items_per_task ?? Math.min(4, length);
  if (size > length) throw new InputError(`There are only ${length} items to show.`, { path: ["items_per_task"] });
  return { ...maxDiff, size, tasks: maxDiff.tasks ?? Math.ceil((3 * length) / size) };
}

const ITEM_ID = /^task_(\d+)_(best|worst)$/;

/** A MaxDiff as ordinary choice items: for each set the best, and then the worst of the rest. */
export function maxDiffItems(spec: MaxDiffSpec, { seed, prompts }: QuestionnaireOptions): Questionnaire {
  const { items, size, tasks, best, worst } = checkMaxDiff(spec);
  const say = sayWith(prompts);
  const sets = balancedSets(items.length, size, tasks, randomFor([seed, "sets"]));
  const pick = (sign: number) => (simulator: Simulator, offered: string[]) =>
    offered[
      simulatedChoice(
        offered.map((item) => sign * 1.2 * simulator.taste(item)),
        simulator,
      )
    ]!;
  return {
    items: range(tasks).flatMap((index) => {
      const first = `task_${index + 1}_best`;
      return [
        { id: first, type: "choice", text: best ?? say("best"), options: items, randomize: false },
        {
          id: `task_${index + 1}_worst`,
          type: "choice",
          text: worst ?? say("worst"),
          options_from: { item: first, which: "unselected" },
          memory: [first],
        },
      ];
    }),
    tailor(itemId, persona, position) {
      const [, task, side] = ITEM_ID.exec(itemId) ?? [];
      const set = sets[Number(task) - 1];
      if (!set) return undefined;
      if (side === "worst") return { simulate: pick(-1) };
      // Every respondent has the same balanced sets, with the items playing different parts.
      const parts = balancedOrder([seed, "parts"], position, items.length);
      const shown = shuffled(set, randomFor([seed, "set order", persona.id, itemId])).map(
        (part) => items[parts[part]!]!,
      );
      return { options: shown, assignment: { shown: JSON.stringify(shown) }, simulate: pick(1) };
    },
  };
}

/** The columns of the table from `maxDiffRows`. */
export const maxDiffColumns = [...respondentColumnNames, "task", "position", "status", "item", "best", "worst"];

/** The long table behind some answers: a row for each item shown. A set counts only if both answers are usable. */
export function* maxDiffRows(answers: Iterable<TaskAnswer>): Generator<Row> {
  const waiting = new Map<string, TaskAnswer>();
  for (const answer of answers) {
    const [, task, side] = ITEM_ID.exec(answer.item_id) ?? [];
    if (!task) continue;
    const who = respondentColumns(answer);
    const key = `${who.respondent}/${task}`;
    const other = waiting.get(key);
    if (!other) {
      waiting.set(key, answer);
      continue;
    }
    waiting.delete(key);
    const [best, worst] = side === "best" ? [answer, other] : [other, answer];
    const status = best.status === "valid" ? worst.status : best.status;
    const shown: string[] = JSON.parse(best.assignment?.shown ?? "[]");
    for (const [place, item] of shown.entries()) {
      const mark = ({ response }: TaskAnswer) => (status === "valid" ? Number(response === item) : null);
      yield {
        ...who,
        task: Number(task),
        position: place + 1,
        status,
        item,
        best: mark(best),
        worst: mark(worst),
      };
    }
  }
}

/** The options with which `maxDiffScores` reads the table from `maxDiffRows`. */
export const maxDiffOptions: MaxDiffOptions = {
  item: "item",
  best: "best",
  worst: "worst",
  respondent: "respondent",
  cluster: "source_id",
  weights: "weight",
};
