import { fold, joined, type Persona, parseNumber, type Table, textColumn } from "@sondage/core";

/** A column as persona attributes. */
export interface Field {
  name: string;
  /** Indices into `values`; -1 is missing. */
  codes: Int32Array;
  values: (string | number)[];
}

/** Spellings that differ only in case or spacing become the first of them. A column of plain numbers gives numbers. */
export function readField(table: Table, name: string): Field {
  const { codes, levels } = textColumn(table, name);
  const numbers = levels.map((level) => plainNumber(level, table.decimal_comma));
  const numeric = numbers.every((number) => number !== undefined) && !numbers.every(Number.isNaN);
  const values: Field["values"] = [];
  const codeOf = new Map<string | number, number>();
  const recoded = levels.map((level, code) => {
    const key = numeric ? numbers[code]! : fold(level);
    if (key === "" || Number.isNaN(key)) return -1;
    if (!codeOf.has(key)) codeOf.set(key, values.push(numeric ? key : level.trim()) - 1);
    return codeOf.get(key)!;
  });
  return { name, codes: codes.map((code) => (code < 0 ? -1 : recoded[code]!)), values };
}

/** Codes such as `007`, and figures too long to hold exactly, are not numbers. */
function plainNumber(text: string, decimalComma?: boolean): number | undefined {
  return /^\s*(0\d|\+)|^\s*\d{16}/.test(text) ? undefined : parseNumber(text, decimalComma);
}

/** R writes a blank as NA, which in a column of words may also be North America or Namibia. */
export function naWarnings(fields: Field[]): string[] {
  const names = fields.filter(({ values }) => values.includes("NA")).map(({ name }) => name);
  if (names.length === 0) return [];
  return [`"NA" in ${joined(names)} is read as a level. If it means missing, save those cells empty (in R, na = "").`];
}

export function attributesAt(fields: Field[], row: number): Persona["attributes"] {
  const present = fields.filter((field) => field.codes[row]! >= 0);
  return Object.fromEntries(present.map(({ name, codes, values }) => [name, values[codes[row]!]!]));
}

/** Enough for the US states. Past it, or past a dozen numbers, a field is not a set of categories. */
const MAX_CATEGORIES = 60;
const MAX_NUMBERED_CATEGORIES = 12;

/** A categorical field's weighted shares among some rows, in the order to show them; otherwise `undefined`. */
export function categoryShares(field: Field, rows: number[], weights?: Float64Array): [string, number][] | undefined {
  const totals = new Float64Array(field.values.length);
  for (const row of rows) if (field.codes[row]! >= 0) totals[field.codes[row]!]! += weights?.[row] ?? 1;
  const used = [...totals.keys()].filter((code) => totals[code]! > 0);
  const limit = typeof field.values[0] === "number" ? MAX_NUMBERED_CATEGORIES : MAX_CATEGORIES;
  if (used.length === 0 || used.length > limit) return undefined;
  const sum = totals.reduce((a, b) => a + b, 0);
  // A text file lists levels as they first appear, which scrambles age bands and income brackets.
  const starts = new Map(used.map((code) => [code, rangeStart(field.values[code]!)]));
  if (![...starts.values()].some(Number.isNaN)) used.sort((a, b) => starts.get(a)! - starts.get(b)!);
  return used.map((code) => [String(field.values[code]), totals[code]! / sum]);
}

/** Where a band such as "25-34" or "$20,000 to $29,999" starts; `NaN` if the label is not one. */
function rangeStart(value: string | number): number {
  if (typeof value === "number") return value;
  if (/^(under|below|less than|up to|<)\W*\d/i.test(value)) return Number.MIN_SAFE_INTEGER;
  const [, digits, thousands] = /^(?:over |more than |>)?\p{Sc}?(\d[\d,]*)(k\b)?/iu.exec(value) ?? [];
  return Number(digits?.replaceAll(",", "")) * (thousands ? 1000 : 1);
}
