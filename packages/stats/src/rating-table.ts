import {
  cellAt,
  findColumn,
  fold,
  getColumn,
  groupBy,
  InputError,
  parseNumber,
  placeOf,
  range,
  type Table,
} from "@sondage/core";
import type { Rating } from "./agreement.ts";

/** One rater's rating of one unit on one dimension; `null` is missing. */
export interface Judgement {
  dimension: string;
  unit: string;
  rater: string;
  value: Rating | null;
}

export interface RatingColumns {
  /** The column that names what was rated. */
  unit: string;
  /** For a column per rater: which ones. By default, all but `unit`. */
  raters?: readonly string[];
  /** For a row per rating. Columns called `rater`, `rating` and `dimension` need not be named. */
  rater?: string;
  rating?: string;
  dimension?: string;
  /** Read every rating as a category, even where it is a number. */
  nominal?: boolean;
}

interface Entry extends Omit<Judgement, "value"> {
  row: number;
  column: string;
  text: string;
}

/** A column's reader for cells that say what a row is about, and so cannot be empty. */
export function requiredLabels(table: Table, name: string): (row: number) => string {
  const column = getColumn(table, name);
  return (row) => {
    const label = String(cellAt(column, row) ?? "").trim();
    if (label !== "") return label;
    throw new InputError(`${placeOf(table, row)}: column "${column.name}" is empty. Fill it in, or delete the row.`);
  };
}

export function readJudgements(table: Table, columns: RatingColumns): { judgements: Judgement[]; warnings: string[] } {
  const named = columns.rater ?? columns.rating ?? columns.dimension;
  const long = named !== undefined || (!columns.raters && findColumn(table, "rater") !== undefined);
  const entries = long ? longEntries(table, columns) : wideEntries(table, columns);
  if (entries.length === 0) throw new InputError(`${table.source ?? "The table"} holds no ratings.`);
  refuseRepeats(table, entries);
  const warnings: string[] = [];
  const judgements = [...groupBy(entries, (entry) => entry.dimension).values()].flatMap((own) => {
    const values = valuesOf(table, own, columns.nominal ?? false);
    const marked = own.find((entry, i) => entry.text !== "" && values[i] === null);
    if (marked && values.some((value) => typeof value === "string")) {
      warnings.push(`${placeOf(table, marked.row)}: "${marked.text}" is read as missing, and not as a category.`);
    }
    return own.map(({ dimension, unit, rater }, i) => ({ dimension, unit, rater, value: values[i] ?? null }));
  });
  return { judgements, warnings };
}

function entriesIn(table: Table, name: string, about: (row: number) => Omit<Judgement, "value">): Entry[] {
  const column = getColumn(table, name);
  return range(table.length).map((row) => {
    const { dimension, unit, rater } = about(row);
    return { dimension, unit, rater, row, column: column.name, text: String(cellAt(column, row) ?? "").trim() };
  });
}

function longEntries(table: Table, columns: RatingColumns): Entry[] {
  const [unit, rater] = [requiredLabels(table, columns.unit), requiredLabels(table, columns.rater ?? "rater")];
  const rating = columns.rating ?? "rating";
  const dimensionName = columns.dimension ?? findColumn(table, "dimension")?.name;
  const dimension = dimensionName === undefined ? () => rating : requiredLabels(table, dimensionName);
  return entriesIn(table, rating, (row) => ({ dimension: dimension(row), unit: unit(row), rater: rater(row) }));
}

function wideEntries(table: Table, columns: RatingColumns): Entry[] {
  const unit = requiredLabels(table, columns.unit);
  const unitColumn = getColumn(table, columns.unit);
  // R and pandas put row numbers in a first column with no heading.
  const others = table.columns.filter((column) => column !== unitColumn && column.name !== "column_1");
  const raters = [...new Set(columns.raters?.map((name) => getColumn(table, name)) ?? others)];
  if (raters.length < 2) {
    throw new InputError(
      `${table.source ?? "The table"} needs a column for each of at least two raters, or the columns "rater" and "rating".`,
    );
  }
  return raters.flatMap(({ name }) =>
    entriesIn(table, name, (row) => ({ dimension: "rating", unit: unit(row), rater: name })),
  );
}

function refuseRepeats(table: Table, entries: Entry[]): void {
  const seen = new Map<string, number>();
  for (const { dimension, unit, rater, row } of entries) {
    const key = JSON.stringify([dimension, unit, rater]);
    const earlier = seen.get(key);
    if (earlier !== undefined) {
      throw new InputError(
        `${placeOf(table, row)}: "${rater}" rates "${unit}" a second time (see ${placeOf(table, earlier)}). Keep one.`,
      );
    }
    seen.set(key, row);
  }
}

/** All numbers, or all categories. A mixture is more likely a slip, or a column that holds no ratings. */
function valuesOf(table: Table, entries: Entry[], nominal: boolean): (Rating | null)[] {
  const numbers = entries.map((entry) => parseNumber(entry.text, table.decimal_comma));
  const word = entries[numbers.indexOf(undefined)];
  if (word && !nominal && numbers.some(Number.isFinite)) {
    throw new InputError(
      `${placeOf(table, word.row)}: "${word.text}" in column "${word.column}" is not a number, but other ratings are. ` +
        "Correct it, name the raters' columns if this is not one of them, or read all ratings as nominal.",
    );
  }
  return numbers.map((number, i) => {
    if (Number.isNaN(number)) return null;
    return number === undefined || nominal ? fold(String(number ?? entries[i]!.text)) : number;
  });
}
