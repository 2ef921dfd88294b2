import {
  findColumn,
  fold,
  InputError,
  listed,
  numberColumn,
  type Panel,
  parseNumber,
  placeOf,
  suggest,
  type Table,
  textColumn,
} from "@sondage/core";
import { factorsOf } from "../../plan/experiments.ts";
import type { Question } from "../../plan/types.ts";
import { codesOf, isCorrectable } from "./pilot-items.ts";

/** What the people of a pilot said and saw, in the order of its rows. */
export interface PilotAnswers {
  /** An option's place in the declared order, or the number given; `null` for no answer. */
  items: { item_id: string; answers: (number | null)[] }[];
  /** Each person's level of each factor; `null` for someone who never reached the experiment. */
  arms: { experiment: string; factor: string; levels: (string | null)[] }[];
  warnings: string[];
}

const NO_ANSWER = /^(|\.|na|#n\/a|nan|null)$/;

export function refuseToplines(table: Table): void {
  if (!findColumn(table, "share") || !findColumn(table, "response")) return;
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
  const items = usable.map((question) => ({ item_id: question.id, answers: answersTo(table, question) }));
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

/** Each cell's place among some labels. `alias` may recognise a cell that is not one of them. */
function placesIn(table: Table, name: string, labels: readonly string[], alias?: (cell: string) => number) {
  const { codes, levels } = textColumn(table, name);
  const folded = labels.map(fold);
  const places = levels.map((cell) => {
    const place = folded.indexOf(fold(cell));
    return place >= 0 ? place : NO_ANSWER.test(fold(cell)) ? null : (alias?.(cell) ?? -1);
  });
  return Array.from(codes, (code, row) => {
    const place = places[code] ?? null;
    if (place !== -1) return place;
    const cell = levels[code]!;
    const remedy =
      alias && parseNumber(cell) !== undefined
        ? "A number could count from either end: write the labels, or give each option its code in the instrument."
        : `${suggest(cell, labels)} Leave the cell empty for no answer.`;
    throw new InputError(`${placeOf(table, row)}: "${cell}" in column "${name}" is not one of its options. ${remedy}`);
  });
}

/** On a scale of 0 to 10 that is coded 1 to 11, "3" is one option's label and another's code. The whole column decides. */
function holdsCodes(table: Table, name: string, labels: string[], coded: (cell: string) => number): boolean {
  const cells = textColumn(table, name).levels.filter((cell) => !NO_ANSWER.test(fold(cell)));
  const folded = labels.map(fold);
  const labelled = (cell: string) => folded.indexOf(fold(cell));
  const twofold = cells.find((cell) => labelled(cell) >= 0 && coded(cell) >= 0 && labelled(cell) !== coded(cell));
  if (twofold === undefined) return false;
  const [areLabels, areCodes] = [labelled, coded].map((read) => cells.every((cell) => read(cell) >= 0));
  if (areLabels !== areCodes) return areCodes!;
  throw new InputError(
    `${table.source ?? "The pilot"}: "${twofold}" in column "${name}" is an option's label, and also the code of ` +
      `"${labels[coded(twofold)]}". Write labels in the file, and remove that item's codes from the instrument.`,
  );
}

function answersTo(table: Table, question: Question): (number | null)[] {
  if (question.type.shape === "single") {
    const [labels, codes] = [question.options.map((option) => option.label), codesOf(question)];
    const coded = (cell: string) => codes.indexOf(parseNumber(cell, table.decimal_comma) ?? Number.NaN);
    return placesIn(table, question.id, holdsCodes(table, question.id, labels, coded) ? [] : labels, coded);
  }
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = question.item as {
    min?: number;
    max?: number;
  };
  return Array.from(numberColumn(table, question.id).values, (value, row) => {
    if (Number.isNaN(value)) return null;
    if (value >= min && value <= max) return value;
    throw new InputError(
      `${placeOf(table, row)}: ${value} is outside the range of "${question.id}". If it is a code for no answer, empty the cell.`,
    );
  });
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
