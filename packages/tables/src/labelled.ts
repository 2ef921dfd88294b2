import { type Column, cellAt, type Table } from "@sondage/core";
import { dateText } from "./dates.ts";
import type { ReadOptions } from "./options.ts";

export interface ValueLabel {
  code: number | string;
  label: string;
}

/** What a file says about one of its columns. */
export interface Variable {
  name: string;
  /** The question wording. */
  label?: string;
  value_labels: ValueLabel[];
  /** The codes that stand for no answer, such as a refusal. Stata's are `.a` to `.z`. */
  user_missing: ValueLabel[];
  /** SPSS: all codes from the first to the second are missing too. */
  missing_range?: [number, number];
}

/** A table, and its file's dictionary if it has one. */
export interface Dataset {
  table: Table;
  variables?: Variable[];
}

/** A column of SPSS or Stata as it is stored. */
export interface Stored {
  variable: Variable;
  column: Column;
  /** For a date, the milliseconds since 1970 that a stored number means. */
  toTime?: (value: number) => number;
}

export function inRange(code: number | string, range: [number, number] | undefined): boolean {
  return range !== undefined && typeof code === "number" && code >= range[0] && code <= range[1];
}

const byCode = (a: number | string, b: number | string): number => (a < b ? -1 : Number(a > b));

function withLabels({ variable, column, toTime }: Stored, length: number): Column {
  const missing = new Set(variable.user_missing.map(({ code }) => code));
  const isMissing = (code: number | string) => missing.has(code) || inRange(code, variable.missing_range);
  if (column.type === "number" && variable.value_labels.length === 0 && !toTime) {
    return { ...column, values: column.values.map((value) => (isMissing(value) ? Number.NaN : value)) };
  }

  // Levels stand in the order of their codes, so that a scale keeps its order. A code with no label is its own.
  const labels = new Map(variable.value_labels.map(({ code, label }) => [code, label]));
  const stored = column.type === "text" ? column.levels : new Set(column.values);
  const known = [...new Set([...labels.keys(), ...stored])].filter((code) => !Number.isNaN(code) && !isMissing(code));
  if (column.type === "number") known.sort(byCode);
  const levels = new Map<string, number>();
  const levelOf = new Map<unknown, number>();
  for (const code of known) {
    const text = labels.get(code) || (toTime && dateText(toTime(Number(code)))) || String(code);
    if (!levels.has(text)) levels.set(text, levels.size);
    levelOf.set(code, levels.get(text)!);
  }
  const codes = new Int32Array(length).map((_, row) => levelOf.get(cellAt(column, row)) ?? -1);
  return { type: "text", name: column.name, codes, levels: [...levels.keys()] };
}

export function labelledDataset(stored: Stored[], length: number, source: string, options: ReadOptions): Dataset {
  const columns = stored.map((each) => ({
    ...(options.codes && !each.toTime ? each.column : withLabels(each, length)),
    label: each.variable.label,
  }));
  return { table: { length, columns, source }, variables: stored.map((each) => each.variable) };
}
