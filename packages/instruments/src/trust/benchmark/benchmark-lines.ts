import {
  cellAt,
  findColumn,
  fold,
  getColumn,
  InputError,
  parseNumber,
  placeOf,
  suggest,
  type Table,
} from "@sondage/core";
import type { ClosedItem } from "../closed-items.ts";

export interface Subgroup {
  variable: string;
  group: string;
}

/** One row of a benchmark file, matched to the instrument. */
export interface BenchmarkLine {
  place: string;
  item: ClosedItem;
  option: number;
  /** `null` for everyone. */
  by: Subgroup | null;
  /** A fraction, or a percentage that was written without its sign. */
  share: number;
  n: number | null;
  effective_n: number | null;
}

const EVERYONE = /^(|all|total|overall|everyone)$/;

/** The rows that describe one of the items, and the ids of those that do not. */
export function readLines(table: Table, items: readonly ClosedItem[]): { lines: BenchmarkLine[]; unknown: string[] } {
  for (const name of ["item_id", "response", "share"]) getColumn(table, name);
  const text = (name: string) => {
    const column = findColumn(table, name);
    return (row: number): string => String((column && cellAt(column, row)) ?? "").trim();
  };
  const [id, response, share] = [text("item_id"), text("response"), text("share")];
  const [variable, group, n, effective] = [text("group_variable"), text("group"), text("n"), text("effective_n")];
  const exact = new Map(items.map((item) => [item.id, item]));
  const loose = new Map(items.map((item) => [fold(item.id), item]));

  const lines: BenchmarkLine[] = [];
  const unknown: string[] = [];
  for (let row = 0; row < table.length; row++) {
    const place = placeOf(table, row);
    if (id(row) === "" && response(row) === "" && share(row) === "") continue;
    if (id(row) === "") throw new InputError(`${place}: item_id is empty. Repeat the item's id on each of its rows.`);
    const item = exact.get(id(row)) ?? loose.get(fold(id(row)));
    if (!item) {
      unknown.push(id(row));
      continue;
    }
    lines.push({
      place,
      item,
      option: optionIndex(item, response(row), place),
      by: subgroupOf(variable(row), group(row), place),
      share: shareIn(share(row), place),
      n: sizeIn(n(row), "n", table, place),
      effective_n: sizeIn(effective(row), "effective_n", table, place),
    });
  }
  return { lines, unknown };
}

/** The place of a label among an item's options, whatever its case and spacing. */
function optionIndex(item: ClosedItem, label: string, place: string): number {
  const exact = item.options.indexOf(label);
  const index = exact >= 0 ? exact : item.options.map(fold).indexOf(fold(label));
  if (index >= 0) return index;
  throw new InputError(`${place}: item "${item.id}" never offers "${label}". ${suggest(label, item.options)}`);
}

function subgroupOf(variable: string, group: string, place: string): Subgroup | null {
  if (EVERYONE.test(fold(variable)) && EVERYONE.test(fold(group))) return null;
  if (variable !== "" && group !== "") return { variable, group };
  throw new InputError(`${place}: a subgroup needs both group_variable and group. Leave both empty for everyone.`);
}

function shareIn(text: string, place: string): number {
  const percent = text.endsWith("%");
  // No share reaches a thousand, so a comma in one is a decimal mark.
  const value = parseNumber(percent ? text.slice(0, -1) : text, text.includes(","));
  if (value !== undefined && value >= 0) return percent ? value / 100 : value;
  const fault = text === "" ? "is missing" : `is "${text}"`;
  throw new InputError(`${place}: the share ${fault}. Give a number from 0 to 1, or a percentage.`);
}

function sizeIn(text: string, name: string, table: Table, place: string): number | null {
  const thousands = table.decimal_comma ? /(?<=\d)[.\s](?=\d{3}\b)/g : /(?<=\d)[,\s](?=\d{3}\b)/g;
  const value = parseNumber(text.replace(thousands, ""), table.decimal_comma);
  if (Number.isNaN(value)) return null;
  if (value !== undefined && value >= 0) return value;
  throw new InputError(`${place}: ${name} is "${text}". Give a number of people in digits.`);
}
