import { findColumn, InputError, listed, type Panel, placeOf, type Table } from "@sondage/core";
import { factorsOf } from "../../plan/experiments.ts";
import type { Question } from "../../plan/types.ts";
import { isClosed } from "../closed-items.ts";
import { answersIn, holdsTotals, placesIn } from "../human-answers.ts";

/** What the people of a pilot said and saw, in the order of its rows. */
export interface PilotAnswers {
  /** An option's place in the declared order, or the number given; `null` for no answer. */
  items: { item_id: string; answers: (number | null)[] }[];
  /** Each person's level of each factor; `null` for someone who never reached the experiment. */
  arms: { experiment: string; factor: string; levels: (string | null)[] }[];
  warnings: string[];
}

const isCorrectable = (question: Question): boolean => isClosed(question) || question.type.shape === "number";

export function refuseToplines(table: Table): void {
  if (!holdsTotals(table)) return;
  throw new InputError(
    `${table.source ?? "The pilot"} holds totals, and a correction needs one row for each person: the model's error is ` +
      "measured by setting each person beside their own persona. Use totals as a benchmark instead.",
  );
}

/** Reads a table with a row for each person, and a column named after each item that they answered. */
export function readPilotAnswers(table: Table, questions: readonly Question[], panel: Panel): PilotAnswers {
  const source = table.source ?? "The pilot";
  const present = questions.filter((question) => findColumn(table, question.id));
  const usable = present.filter(isCorrectable);
  if (usable.length === 0) {
    const ids = questions.filter(isCorrectable).map((question) => question.id);
    const remedy = ids.length > 0 ? ` Name each column of answers after its item: ${listed(ids)}.` : "";
    throw new InputError(`${source} has no column for a single-answer or number item.${remedy}`);
  }
  const attributes = new Set(panel.personas.flatMap((persona) => Object.keys(persona.attributes)));
  const described = new Set([...attributes].map((name) => findColumn(table, name)));
  const given = usable.find((question) => described.has(findColumn(table, question.id)));
  if (given) {
    throw new InputError(
      `"${given.id}" is both a field of the personas and an answer to be corrected, so the model would be told it. ` +
        "Leave it out of the panel's fields, or rename the item.",
    );
  }

  const ids = new Set(questions.map((question) => question.id));
  const experiments = new Set(usable.map((question) => question.experiment));
  const arms = [...experiments].flatMap((each) =>
    factorsOf(each).map((factor) => armsOf(table, each!.id, factor, ids)),
  );
  const items = usable.map((question) => ({ item_id: question.id, answers: answersIn(table, question) }));
  for (const [index, question] of usable.entries()) {
    for (const arm of arms.filter(({ experiment }) => experiment === question.experiment?.id)) {
      const row = items[index]!.answers.findIndex((answer, row) => answer !== null && arm.levels[row] === null);
      if (row >= 0)
        throw new InputError(
          `${placeOf(table, row)}: this person answered "${question.id}" but has no ${arm.factor}. Fill it in.`,
        );
    }
  }
  const left = present.filter((question) => !isCorrectable(question)).map((question) => question.id);
  const absent = questions.filter((each) => isCorrectable(each) && !usable.includes(each)).map((each) => each.id);
  const warnings = [
    left.length > 0 && `Only single-answer and number items are corrected, so the pilot's ${listed(left)} went unused.`,
    absent.length > 0 && `The pilot has no column for ${listed(absent)}, so there is no correction there.`,
  ];
  return { items, arms, warnings: warnings.filter((warning) => warning !== false) };
}

function armsOf(
  table: Table,
  experiment: string,
  [name, levels]: [string, string[]],
  itemIds: Set<string>,
): PilotAnswers["arms"][number] {
  const names = [`${experiment}_${name}`, name, ...(name === "arm" ? [experiment] : [])];
  const column = names.find((each) => !itemIds.has(each) && findColumn(table, each));
  if (column === undefined) {
    throw new InputError(
      `${table.source ?? "The pilot"} must say what each person saw in "${experiment}", so that their persona sees the ` +
        `same. Add a column "${names[0]}" that holds one of: ${levels.join(", ")}.`,
    );
  }
  return {
    experiment,
    factor: name,
    levels: placesIn(table, column, levels).map((place) => (place === null ? null : levels[place]!)),
  };
}
