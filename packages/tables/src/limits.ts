import { InputError } from "@sondage/core";

/** Above what a survey brings, and low enough that a damaged or hostile file is refused before memory runs out. */
export const limits = {
  file_bytes: 2 ** 30,
  /** For what is parsed in one piece: a JSON array, or the XML of a workbook. */
  parsed_bytes: 2 ** 28,
  columns: 32_767,
  cells: 200_000_000,
} as const;

const count = (n: number): string => n.toLocaleString("en-US");

export function checkBytes(source: string, bytes: number, limit: number = limits.file_bytes): void {
  if (bytes <= limit) return;
  throw new InputError(
    `${source} holds more than ${count(limit / 2 ** 20)} MB of data, which is the limit. Save just the rows and columns that you need.`,
  );
}

export function checkShape(source: string, rows: number, columns: number): void {
  if (columns <= limits.columns && rows * columns <= limits.cells) return;
  throw new InputError(
    `${source} has ${count(columns)} columns and at least ${count(rows)} rows, but the limits are ${count(limits.columns)} columns ` +
      `and ${count(limits.cells)} cells. Save just the rows and columns that you need.`,
  );
}
