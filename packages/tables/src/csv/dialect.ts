import { type Column, isInputError } from "@sondage/core";
import { findHeader, SAMPLE_ROWS } from "../header.ts";
import { Scanner } from "./scanner.ts";

const SEPARATORS = [",", "\t", ";", "|"];
const SAMPLE_BYTES = 2 ** 22;

/** The top of a file, as one separator splits it. */
export interface Top {
  separator: string;
  /** From the header on. */
  rows: string[][];
  /** Where each of those rows starts, and then where the next one does. */
  starts: { position: number; line: number }[];
  /** Why the rows stop short. */
  fault?: Error;
}

function topOf(scanner: Scanner, separator: string): Top {
  const rows: string[][] = [];
  const starts = [{ position: scanner.position, line: scanner.line }];
  let fault: Error | undefined;
  try {
    while (!scanner.done && rows.length < SAMPLE_ROWS && scanner.position < SAMPLE_BYTES) {
      rows.push(scanner.nextRow());
      starts.push({ position: scanner.position, line: scanner.line });
    }
  } catch (error) {
    if (!isInputError(error)) throw error;
    fault = error;
  }
  const header = findHeader(rows);
  return { separator, rows: header < 0 ? [] : rows.slice(header), starts: starts.slice(header), fault };
}

/** How many rows a separator splits into as many cells as the header has; wider headers break ties. */
function fit({ rows }: Top): number {
  const width = rows[0]?.length ?? 0;
  if (width < 2) return 0;
  return rows.filter((row) => row.length === width).length + 1 - 1 / width;
}

/** Finds the separator and the header. Excel's `sep=;` line is obeyed. */
export function readTop(bytes: Buffer, source: string): Top {
  const declared = /^"?sep=([,;|\t])"?[,;]*(\r\n?|\n)/i.exec(bytes.toString("latin1", 0, 200));
  const tops = (declared ? [declared[1]!] : SEPARATORS).map((separator) => {
    const scanner = new Scanner(bytes, separator.charCodeAt(0), source, declared?.[0].length, declared ? 2 : 1);
    return topOf(scanner, separator);
  });
  return tops.reduce((best, top) => (fit(top) > fit(best) ? top : best));
}

const COMMA_NUMBER = /^[+\-−]?\d+,\d+(e[+-]?\d+)?%?$/i;
const THOUSANDS = /^[+\-−]?[1-9]\d{0,2},\d{3}$/;
const POINT_NUMBER = /^[+\-−]?\d+\.\d+$/;

/**
 * Whether commas in numbers are decimal marks. Unless semicolons separate the cells, `1,234` could be a thousand, and
 * beside decimal points `1,2` is a list.
 */
export function hasDecimalComma(columns: readonly Column[], separator?: string): boolean {
  const anyCell = (test: (level: string) => boolean) =>
    columns.some((column) => column.type === "text" && column.levels.some(test));
  if (separator === ";") return anyCell((level) => COMMA_NUMBER.test(level));
  return (
    anyCell((level) => COMMA_NUMBER.test(level) && !THOUSANDS.test(level)) &&
    !anyCell((level) => POINT_NUMBER.test(level))
  );
}
