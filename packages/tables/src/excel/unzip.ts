import { InputError } from "@sondage/core";
import { unzipSync, zipSync } from "fflate";
import { checkBytes, limits } from "../limits.ts";

/** The XML files of a workbook, by path. */
export type Parts = Record<string, Buffer>;

const CELL_ADDRESS = /[\s:]r\s?=\s?["']([A-Z]*)([^"']{0,30})["']/g;
const [MOST_ROWS, MOST_SHEET_CELLS] = [2 ** 20, 50_000_000];

/** The reader fills the whole rectangle up to the farthest cell, however empty it is. */
function areaOf(sheet: string): number {
  let [rows, columns] = [0, 1];
  for (const match of sheet.matchAll(CELL_ADDRESS)) {
    const end = sheet.indexOf(">", match.index);
    // Formatting often reaches to the sheet's edge, but such cells hold nothing and cost nothing.
    if (match[1] !== "" && sheet[end - 1] === "/") continue;
    const row = Number(match[2]);
    if (!(row <= MOST_ROWS) || end < 0) throw new Error(`no such cell as ${match[1]}${match[2]}`);
    if (match[1] === "") continue;
    rows = Math.max(rows, row);
    columns = Math.max(columns, columnNumber(match[1]!));
  }
  return rows * columns;
}

export function columnNumber(letters: string): number {
  let number = 0;
  for (const letter of letters) number = number * 26 + letter.charCodeAt(0) - 64;
  return number;
}

/** The workbook's XML alone, within the limits. */
export function measuredParts(bytes: Buffer, source: string): Parts {
  let total = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize, size }) {
      if (!/\.xml(\.rels)?$/.test(name)) return false;
      total += Math.max(originalSize, size);
      checkBytes(source, total, limits.parsed_bytes);
      return true;
    },
  });
  if (!("xl/workbook.xml" in parts)) {
    throw new InputError(
      `${source} is a zip archive (such as .ods, .xlsb or .numbers), not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.`,
    );
  }
  const texts = Object.fromEntries(
    Object.entries(parts).map(([name, part]) => [name, Buffer.from(part.buffer, part.byteOffset, part.length)]),
  );
  const sheets = Object.values(texts).filter((text) => text.includes("sheetData"));
  if (sheets.reduce((cells, sheet) => cells + areaOf(sheet.toString("latin1")), 0) > MOST_SHEET_CELLS) {
    throw new InputError(
      `${source} spreads over more than ${MOST_SHEET_CELLS.toLocaleString("en-US")} cells, which is the limit for a workbook. ` +
        "Clear any stray cells far from the table, or save it as CSV.",
    );
  }
  return texts;
}

/** Stored again, so that the reader sees just what was measured. */
export const workbookOf = (parts: Parts): Buffer => Buffer.from(zipSync(parts, { level: 0 }).buffer);
