import { findColumn, fold, type Table } from "@sondage/core";

/** Whether a table carries one of the marks that every export has, so that it stays labelled when it is read back. */
export function isMarked(table: Table, mark: "synthetic" | "simulated"): boolean {
  const column = findColumn(table, mark);
  return column?.type === "text" && column.levels.some((level) => fold(level) === "true");
}
