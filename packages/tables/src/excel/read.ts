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
import { measuredWorkbook } from "./unzip.ts";

const NOTES = /^(read ?me|notes?|instructions?|about|info|cover|contents|codebook)$/i;

function chooseSheet(sheets: Sheet[], wanted: ReadOptions["sheet"], source: string): Sheet {
  if (wanted === undefined) {
    const used = sheets.filter(({ data }) => data.length > 0);
    const chosen = used.find(({ sheet }) => !NOTES.test(sheet.trim())) ?? used[0];
    if (chosen) return chosen;
    throw new InputError(`${source} is empty. It needs a row of column names, then the data.`);
  }
  const chosen = sheets.find(({ sheet }) => fold(sheet) === fold(String(wanted))) ?? sheets[Number(wanted) - 1];
  if (chosen) return chosen;
  const names = sheets.map(({ sheet }) => sheet);
  throw new InputError(`${source} has no sheet "${wanted}". ${suggest(String(wanted), names)}`);
}

function cellOf(value: unknown): string | number | null {
  if (value instanceof Date) return dateText(value.getTime());
  if (typeof value === "number") return value;
  return value === null ? null : tidy(String(value)) || null;
}

function tableOf(data: Sheet["data"], source: string): Table {
  const lines = [...data.keys()].filter((index) => data[index]!.some((value) => cellOf(value) !== null));
  const top = lines.slice(0, SAMPLE_ROWS).map((index) => data[index]!.map((value) => String(cellOf(value) ?? "")));
  const at = findHeader(top);
  const header = top[at];
  if (!header) throw new InputError(`${source} is empty. It needs a row of column names, then the data.`);
  const extra = extraHeaderRows(top.slice(at));
  const body = lines.slice(at + 1 + extra);
  const columns = columnNames(header, `${source}, line ${lines[at]! + 1}`).flatMap((name, index) => {
    if (header[index] === "" && body.every((line) => cellOf(data[line]![index]) === null)) return [];
    const builder = columnBuilder(name);
    for (const [row, line] of body.entries()) builder.set(row, cellOf(data[line]![index]));
    return { ...builder.finish(body.length), label: (extra > 0 && top[at + 1]![index]) || undefined };
  });
  const decimal_comma = hasDecimalComma(columns);
  return { length: body.length, columns, source, lines: Int32Array.from(body, (line) => line + 1), decimal_comma };
}

async function sheetsOf(bytes: Buffer, source: string): Promise<Sheet[]> {
  try {
    return await readXlsxFile(measuredWorkbook(bytes, source));
  } catch (error) {
    throw isInputError(error) ? error : damaged(source, "it cannot be opened as a workbook", error);
  }
}

export async function readExcel(bytes: Buffer, source: string, options: ReadOptions): Promise<Dataset> {
  const sheets = await sheetsOf(bytes, source);
  const { sheet, data } = chooseSheet(sheets, options.sheet, source);
  return { table: withoutTotals(tableOf(data, sheets.length > 1 ? `${source} (sheet "${sheet}")` : source)) };
}
