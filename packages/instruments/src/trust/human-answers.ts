import {
  findColumn,
  fold,
  InputError,
  numberColumn,
  parseNumber,
  placeOf,
  suggest,
  type Table,
  type TextColumn,
  textColumn,
} from "@sondage/core";
import { ownNumber } from "../parse/menu.ts";
import type { Question } from "../plan/types.ts";

/** What Qualtrics writes, on request, for a question that was seen and not answered. */
const UNANSWERED = -99;
const NO_ANSWER = /^(|\.|na|#n\/a|nan|null|-99)$/;

/** Past this many labels, a column is more likely to be ids or free text than categories. */
const MOST_LEVELS = 200;

/** Whether a table has a row for each option, and not one for each person. */
export const holdsTotals = (table: Table): boolean => !!findColumn(table, "share") && !!findColumn(table, "response");

export function categories(table: Table, name: string): TextColumn {
  const column = textColumn(table, name);
  if (column.levels.length <= MOST_LEVELS) return column;
  throw new InputError(
    `Column "${column.name}" has ${column.levels.length} different values, and at most ${MOST_LEVELS} can be ` +
      "treated as categories. Group them first.",
  );
}

/**
 * Each option's number in a file of people's answers, where that is certain: its declared code, or else the numbers of
 * labels that count upwards, as in `1 Never`, `2`, `3 Always`.
 */
function optionNumbers({ item, options }: Question): (number | null)[] {
  const coded = (item.options ?? []).filter((option) => typeof option !== "string");
  const declared = options.map(({ label }) => coded.find((option) => option.label === label)?.code ?? null);
  if (declared.some((code) => code !== null)) return declared;
  const numbers = options.map(
    ({ label }) => ownNumber(label) ?? (/^-?\d+\s/.test(label) ? Number.parseInt(label, 10) : null),
  );
  // A scale that scores its own numbers, with a codebook's `8 Don't know` after it.
  const points = options.flatMap(({ score }, place) => (score === null ? [] : score === numbers[place]));
  if (points.length > 0 && points.every(Boolean)) return numbers;
  const counting = numbers.every((number, place) => number === null || number - place === numbers[0]);
  return counting && numbers[1] !== null ? numbers : [];
}

/** Each cell's place among some labels. `alias` may recognise a cell that is not one of them. */
export function placesIn(table: Table, name: string, labels: readonly string[], alias?: (cell: string) => number) {
  const { codes, levels } = textColumn(table, name);
  const folded = labels.map(fold);
  const places = levels.map((cell) => {
    const place = folded.indexOf(fold(cell));
    const found = place >= 0 ? place : (alias?.(cell) ?? -1);
    return found < 0 && NO_ANSWER.test(fold(cell)) ? null : found;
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
    `${table.source ?? "The table"}: "${twofold}" in column "${name}" is an option's label, and also the code of ` +
      `"${labels[coded(twofold)]}". Write labels in the file, and remove that item's codes from the instrument.`,
  );
}

/** Each person's option, as its place in the declared order, or the number that they gave; `null` for no answer. */
export function answersIn(table: Table, question: Question): (number | null)[] {
  if (question.type.shape === "single") {
    const [labels, codes] = [question.options.map((option) => option.label), optionNumbers(question)];
    const coded = (cell: string) => codes.indexOf(parseNumber(cell, table.decimal_comma) ?? Number.NaN);
    return placesIn(table, question.id, holdsCodes(table, question.id, labels, coded) ? [] : labels, coded);
  }
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = question.item as {
    min?: number;
    max?: number;
  };
  return Array.from(numberColumn(table, question.id).values, (value, row) => {
    if (Number.isNaN(value) || (value === UNANSWERED && value < min)) return null;
    if (value === UNANSWERED && !Number.isFinite(min)) {
      throw new InputError(
        `${placeOf(table, row)}: ${value} in "${question.id}" may be a code for no answer. Empty such cells, or give the item a min.`,
      );
    }
    if (value >= min && value <= max) return value;
    throw new InputError(
      `${placeOf(table, row)}: ${value} is outside the range of "${question.id}". If it is a code for no answer, empty the cell.`,
    );
  });
}
