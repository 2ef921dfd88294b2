import {
  fold,
  getColumn,
  InputError,
  isInputError,
  parseNumber,
  placeOf,
  range,
  suggest,
  type Table,
  type TextColumn,
  textColumn,
} from "@sondage/core";
import type { Factor } from "@sondage/stats";
import { MAX_LEVELS } from "../design/schema.ts";
import { parsePrices } from "./prices.ts";

export interface Category extends Factor {
  name: string;
  levels: string[];
}

let collator: Intl.Collator | undefined;

/**
 * A column's levels, merged where they differ only in case or spacing. They take the declared order, or else are
 * sorted, so that the order of rows never decides the reference. Rows whose `outcome` is missing may hold anything.
 */
export function category(table: Table, name: string, outcome?: Float64Array, declared?: string[]): Category {
  const column = textColumn(table, name);
  const firstRow = firstRows(column, outcome);
  // 10 and 10.0 are one level, since spreadsheets rewrite one as the other.
  const keyOf = (label: string) => {
    const number = parseNumber(fold(label), table.decimal_comma);
    return number === undefined || Number.isNaN(number) || /^0\d/.test(label) ? fold(label) : number;
  };
  const shown = column.levels.filter((label, code) => firstRow[code]! >= 0 && label.trim() !== "");
  // Among amounts, or outside a design, NA marks a missing value. Among words it may be a level.
  const isMarker = (label: string) => Number.isNaN(parseNumber(label));
  const hasMarkers = declared !== undefined || shown.every((label) => isMarker(label) || /\d/.test(label));
  const isBlank = (label: string) => label.trim() === "" || (hasMarkers && isMarker(label));
  const seen = shown.filter((label) => !isBlank(label));
  const levels =
    declared ?? sorted([...new Map(seen.toReversed().map((label) => [keyOf(label), label.trim()]))], table);
  const positions = new Map(levels.map((label, index) => [keyOf(label), index]));
  const recode = Int32Array.from(column.levels, (label, code) => {
    const found = declared?.includes(label) ? declared.indexOf(label) : positions.get(keyOf(label));
    if (found !== undefined || firstRow[code]! < 0 || isBlank(label)) return found ?? -1;
    throw new InputError(
      `${placeOf(table, firstRow[code]!)}: "${label}" is not a level of ${name} in the design. ${suggest(label, levels)}`,
    );
  });
  return { name, levels, size: levels.length, codes: recoded(column.codes, recode) };
}

/** The first row with an outcome that shows each level, or -1. */
function firstRows({ codes, levels }: TextColumn, outcome: Float64Array | undefined): Int32Array {
  const first = new Int32Array(levels.length).fill(-1);
  for (let row = 0, unseen = levels.length; row < codes.length && unseen > 0; row++) {
    const code = codes[row]!;
    if (code < 0 || first[code]! >= 0 || (outcome && Number.isNaN(outcome[row]))) continue;
    first[code] = row;
    unseen--;
  }
  return first;
}

function recoded(codes: Int32Array, recode: Int32Array): Int32Array {
  if (recode.every((code, index) => code === index)) return codes;
  const shifted = Int32Array.from([-1, ...recode]);
  const result = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) result[row] = shifted[codes[row]! + 1]!;
  return result;
}

/** Labels such as `$950` and `$1,200` by their amounts, which a collator would misplace; else `undefined`. */
function byAmount(labels: string[], { decimal_comma }: Table): string[] | undefined {
  if (labels.length > MAX_LEVELS || !labels.some((label) => /\d[.,'’ ]\d/.test(label))) return undefined;
  try {
    const { amounts } = parsePrices(labels, decimal_comma);
    return range(labels.length)
      .sort((a, b) => amounts[a]! - amounts[b]!)
      .map((index) => labels[index]!);
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

function sorted(entries: [key: string | number, label: string][], table: Table): string[] {
  collator ??= new Intl.Collator("en", { numeric: true });
  const { compare } = collator;
  const numeric = entries.every(([key]) => typeof key === "number");
  entries.sort(([a], [b]) => (numeric ? Number(a) - Number(b) : compare(String(a), String(b))));
  const labels = entries.map(([, label]) => label);
  return numeric ? labels : (byAmount(labels, table) ?? labels);
}

const TRUTH = new Map([
  ["true", 1],
  ["yes", 1],
  ["false", 0],
  ["no", 0],
]);

/** A column of numbers, in which true and yes are 1, and false and no are 0. */
export function outcomeColumn(table: Table, name: string): Float64Array {
  const column = getColumn(table, name);
  if (column.type === "number") return column.values;
  const numbers = column.levels.map((label) => TRUTH.get(fold(label)) ?? parseNumber(label, table.decimal_comma));
  const values = new Float64Array(table.length);
  for (let row = 0; row < values.length; row++) {
    const code = column.codes[row]!;
    const value = code < 0 ? Number.NaN : numbers[code];
    if (value === undefined) {
      throw new InputError(
        `${placeOf(table, row)}: "${column.levels[code]}" in column "${column.name}" is not a number. ` +
          "Write a choice as 1 or 0, true or false, or yes or no, and a rating in digits.",
      );
    }
    values[row] = value;
  }
  return values;
}

/** A column that marks rows with 1. Empty cells are unmarked. */
export function flagColumn(table: Table, name: string): Float64Array {
  return outcomeColumn(table, name).map((value, row) => {
    if (value === 0 || value === 1 || Number.isNaN(value)) return value || 0;
    throw new InputError(
      `${placeOf(table, row)}: column "${name}" holds ${value}. Mark rows with 1, and others with 0.`,
    );
  });
}
