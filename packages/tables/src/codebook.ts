import type { Table } from "@sondage/core";
import type { Variable } from "./labelled.ts";
import type { WriteOptions } from "./options.ts";
import { entryFor } from "./records.ts";

export interface CodebookRow {
  variable: string;
  label: string | null;
  code: number | string | null;
  value_label: string | null;
  /** "yes" for a code that stands for no answer. */
  missing: "yes" | null;
}

/** The dictionary of a table that is about to be written. */
export function variablesOf(table: Table, { labels, valueLabels }: WriteOptions = {}): Variable[] {
  return table.columns.map(({ name, label }) => ({
    name,
    label: entryFor(labels, name) ?? label,
    value_labels: [...(entryFor(valueLabels, name) ?? [])],
    user_missing: [],
  }));
}

/** A codebook as a table to write: a row for each labelled code, or a single row for a variable with none. */
export function codebookRows(variables: readonly Variable[]): CodebookRow[] {
  return variables.flatMap(({ name, label, value_labels, user_missing, missing_range }) => {
    const row: CodebookRow = { variable: name, label: label ?? null, code: null, value_label: null, missing: null };
    const rows = value_labels.map(({ code, label }): CodebookRow => ({ ...row, code, value_label: label }));
    for (const { code, label } of user_missing) rows.push({ ...row, code, value_label: label, missing: "yes" });
    if (missing_range) rows.push({ ...row, code: missing_range.join(" to "), missing: "yes" });
    return rows.length > 0 ? rows : [row];
  });
}
