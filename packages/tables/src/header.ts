import { getColumn, InputError, parseNumber, type Table } from "@sondage/core";

/** How many rows from the top are looked at to find the header. */
export const SAMPLE_ROWS = 60;

const QUALTRICS_WORDING = new Set(["StartDate: Start Date", "ResponseId: Response ID", "V1: ResponseID"]);

const filled = (row: readonly string[]): number => row.filter(Boolean).length;
const isNumber = (cell: string): boolean => Number.isFinite(parseNumber(cell, true));

/** The index of the header among the top rows of a sheet, past any title, notes and empty rows; -1 if all are empty. */
export function findHeader(rows: readonly (readonly string[])[]): number {
  const first = rows.findIndex(filled);
  const counts = rows.map(filled).filter(Boolean);
  // The median, so that one row with a stray separator is not taken for the header.
  const typical = counts.sort((a, b) => a - b)[counts.length >> 1] ?? 0;

  function isNote(row: readonly string[], index: number): boolean {
    const cells = row.filter(Boolean);
    const next = rows[index + 1];
    if (cells.length === 0) return true;
    if (cells.length > 2) return false;
    if (cells[0]!.startsWith("# ") || (cells[0]!.endsWith(":") && !cells[1]?.endsWith(":"))) return true;
    // R and pandas leave the column of row names unnamed.
    if (row[0] === "" && next?.[0] && cells.length === typical - 1) return false;
    return cells.length < typical;
  }

  const header = rows.findIndex((row, index) => !isNote(row, index));
  return header < 0 || rows[header]!.filter(Boolean).every(isNumber) ? first : header;
}

/**
 * How many rows after the header still belong to it. Qualtrics follows the names with the questions' wording and, in
 * CSV, with a row of import ids.
 */
export function extraHeaderRows([names, second, third]: readonly (readonly string[])[]): number {
  if (third?.some((cell) => cell.startsWith('{"ImportId":'))) return 2;
  const isWording = (name: string, index: number) => QUALTRICS_WORDING.has(`${name}: ${second?.[index]}`);
  return Number(names?.some(isWording) ?? false);
}

/** A name for each column. One with no heading is `column_3` and so on; a heading given twice is an error. */
export function columnNames(header: readonly string[], place: string): string[] {
  const names = header.map((cell, index) => cell || `column_${index + 1}`);
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) {
      throw new InputError(
        `${place}: two columns are headed "${name}". Give each column a name of its own, in one header row.`,
      );
    }
    seen.add(name);
  }
  return names;
}

/** The positions of the wanted columns, in the order asked for; all of them by default. */
export function wantedColumns(
  names: readonly string[],
  wanted: readonly string[] | undefined,
  source: string,
): number[] {
  if (wanted === undefined) return [...names.keys()];
  const values = new Float64Array();
  const empty: Table = { length: 0, source, columns: names.map((name) => ({ type: "number", name, values })) };
  return [...new Set(wanted.map((name) => empty.columns.indexOf(getColumn(empty, name))))];
}
