import { InputError, placeOf } from "@sondage/core";
import { gatherRows, rowsInGroup } from "@sondage/stats";
import type { Choices } from "./choices.ts";

/** One respondent's view of one task. */
export interface ShownTask {
  rows: number[];
  /** The chosen row; `undefined` if there was no choice, or a row lacks its outcome or an attribute. */
  chosen: number | undefined;
}

/** Each respondent's tasks, by the task column's code. */
export function* tasksByRespondent(choices: Choices): Generator<Map<number, ShownTask>> {
  const { task } = choices;
  if (!task)
    throw new InputError("This needs to know which profiles were shown together. Name the task column, with --task.");
  if (!choices.binary) throw new InputError("This needs choices, but the outcome holds values other than 0 and 1.");
  const respondents = gatherRows(choices.respondents);
  for (let respondent = 0; respondent < respondents.count; respondent++) {
    const tasks = new Map<number, ShownTask>();
    for (const row of rowsInGroup(respondents, respondent)) {
      const code = task.codes[row]!;
      if (code < 0) continue;
      if (!tasks.has(code)) tasks.set(code, { rows: [], chosen: undefined });
      tasks.get(code)!.rows.push(row);
    }
    for (const shown of tasks.values()) shown.chosen = chosenRow(choices, shown.rows);
    yield tasks;
  }
}

function chosenRow({ table, answers, attributes, none, task }: Choices, rows: number[]): number | undefined {
  const [chosen, another] = rows.filter((row) => answers[row] === 1);
  if (another !== undefined) {
    throw new InputError(
      `${placeOf(table, another)}: this is the second chosen profile in one respondent's task. Column ` +
        `"${task!.name}" must tell each respondent's tasks apart, and each task can have one choice.`,
    );
  }
  const optOuts = none ? rows.filter((row) => none[row]) : [];
  if (optOuts.length > 1) {
    throw new InputError(
      `${placeOf(table, optOuts[1]!)}: this is the second "none" row in one task. Give each task one extra row ` +
        "for choosing none, and mark only that row.",
    );
  }
  const isComplete = (row: number) =>
    !Number.isNaN(answers[row]) && (none?.[row] || attributes.every(({ codes }) => codes[row]! >= 0));
  return rows.length > 1 && rows.every(isComplete) ? chosen : undefined;
}
