import { columnBuilder, fold, InputError, isInputError, suggest, type Table } from "@sondage/core";
import readXlsxFile, { type Sheet } from "read-excel-file/node";
import { damaged } from "../byte-reader.ts";
import { hasDecimalComma } from "../csv/dialect.ts";
import { dateText } from "../dates.ts";
import { columnNames, extraHeaderRows, findHeader, SAMPLE_ROWS } from "../header.ts";
import type { Dataset } from "../labelled.ts";
import type { ReadOptions } from "../options.ts";
import { tidy } from "../text.ts";
import { withoutTotals } from "../totals.ts";
import { epochOf, type Layout, layoutsOf, type Merge } from "./layout.ts";
import { measuredParts, workbookOf } from "./unzip.ts";

const NOTES = /^(read ?me|notes?|instructions?|about|info|cover|contents|codebook)$/i;

type Cell = string | number | null;
type LaidOut = Sheet & { layout(): Layout };

function chooseSheet(sheets: LaidOut[], wanted: ReadOptions["sheet"], source: string): LaidOut {
  if (wanted === undefined) {
    const used = sheets.filter(({ data }) => data.length > 0);
    const chosen = used.find(({ sheet, layout }) => !NOTES.test(sheet.trim()) && !layout().hidden) ?? used[0];
    if (chosen) return chosen;
    throw new InputError(`${source} is empty. It needs a row of column names, then the data.`);
  }
  const chosen = sheets.find(({ sheet }) => fold(sheet) === fold(String(wanted))) ?? sheets[Number(wanted) - 1];
  if (chosen) return chosen;
  const names = sheets.map(({ sheet }) => sheet);
  throw new InputError(`${source} has no sheet "${wanted}". ${suggest(String(wanted), names)}`);
}

/** A date, or `13:05:00` for a time or a duration of under two days. */
function momentText(date: Date, epoch: number): string | null {
  // Days are stored as fractions, which the reader rounds down to 13:05:06.999.
  const time = Math.round(date.getTime() / 10) * 10;
  const hours = Math.floor((time - epoch) / 3_600_000);
  if (!(hours >= 0 && hours < 48)) return dateText(time);
  return String(hours).padStart(2, "0") + new Date(time).toISOString().slice(13, 19);
}

function cellOf(value: unknown, epoch: number): Cell {
  if (value instanceof Date) return momentText(value, epoch);
  if (typeof value === "number") return value;
  return value === null ? null : tidy(String(value)) || null;
}

/** A cell that is merged down several rows belongs to each of them. */
function fillDown(data: Cell[][], lines: number[], merges: Merge[]): void {
  const used = new Set(lines);
  // Merges never overlap in a sound file, so they cover no more cells than the sheet has.
  let left = data.length * (data[0]?.length ?? 0);
  for (const merge of merges) {
    const value = data[merge.top]?.[merge.left] ?? null;
    if (value === null) continue;
    for (let row = merge.top + 1; row <= merge.bottom && row < data.length && left-- > 0; row++) {
      if (used.has(row)) data[row]![merge.left] = value;
    }
  }
}

/** Whether this row's merged cells only group the columns, which the next row names. */
function groupsColumns(data: Cell[][], line: number, merges: Merge[]): boolean {
  return merges.some(({ top, bottom, left, right }) => {
    const under = data[line + 1]?.slice(left, right + 1) ?? [];
    return top === line && bottom === line && under.length > 1 && under.every((cell) => cell !== null);
  });
}

function tableOf(data: Cell[][], merges: Merge[], source: string): Table {
  const lines = [...data.keys()].filter((index) => data[index]!.some((value) => value !== null));
  fillDown(data, lines, merges);
  const top = lines.slice(0, SAMPLE_ROWS).map((index) => data[index]!.map((value) => String(value ?? "")));
  let at = findHeader(top);
  for (; top[at + 1] && groupsColumns(data, lines[at]!, merges); at++) {
    top[at + 1] = top[at + 1]!.map((name, index) => name || top[at]![index]!);
  }
  const header = top[at];
  if (!header) throw new InputError(`${source} is empty. It needs a row of column names, then the data.`);
  const extra = extraHeaderRows(top.slice(at));
  const body = lines.slice(at + 1 + extra);
  const columns = columnNames(header, `${source}, line ${lines[at]! + 1}`).flatMap((name, index) => {
    if (header[index] === "" && body.every((line) => data[line]![index] === null)) return [];
    const builder = columnBuilder(name);
    for (const [row, line] of body.entries()) builder.set(row, data[line]![index]);
    return { ...builder.finish(body.length), label: (extra > 0 && top[at + 1]![index]) || undefined };
  });
  const decimal_comma = hasDecimalComma(columns);
  return { length: body.length, columns, source, lines: Int32Array.from(body, (line) => line + 1), decimal_comma };
}

async function sheetsOf(bytes: Buffer, source: string): Promise<{ sheets: LaidOut[]; epoch: number }> {
  try {
    const parts = measuredParts(bytes, source);
    const layoutOf = layoutsOf(parts);
    const sheets = await readXlsxFile(workbookOf(parts));
    return { sheets: sheets.map((each, index) => ({ ...each, layout: () => layoutOf(index) })), epoch: epochOf(parts) };
  } catch (error) {
    throw isInputError(error) ? error : damaged(source, "it cannot be opened as a workbook", error);
  }
}

export async function readExcel(bytes: Buffer, source: string, options: ReadOptions): Promise<Dataset> {
  const { sheets, epoch } = await sheetsOf(bytes, source);
  const { sheet, data, layout } = chooseSheet(sheets, options.sheet, source);
  const place = sheets.length > 1 ? `${source} (sheet "${sheet}")` : source;
  const { merges, uncalculated } = layout();
  if (uncalculated) {
    throw new InputError(
      `${place}: the formula in ${uncalculated} has never been calculated. Open the workbook in a spreadsheet and save it.`,
    );
  }
  const cells = data.map((row) => row.map((value) => cellOf(value, epoch)));
  return { table: withoutTotals(tableOf(cells, merges, place)) };
}
