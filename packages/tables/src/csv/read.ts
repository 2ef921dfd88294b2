import { InputError } from "@sondage/core";
import { columnNames, extraHeaderRows, wantedColumns } from "../header.ts";
import type { Dataset } from "../labelled.ts";
import { checkShape } from "../limits.ts";
import type { ReadOptions } from "../options.ts";
import { asUtf8 } from "../text.ts";
import { withoutTotals } from "../totals.ts";
import { CellCoder } from "./cell-coder.ts";
import { hasDecimalComma, readTop } from "./dialect.ts";
import { Scanner } from "./scanner.ts";

/** Codes every row that is not blank, and returns the line of each. Columns with no coder are passed over. */
function readBody(scanner: Scanner, coders: (CellCoder | undefined)[]): Int32Array {
  const width = coders.length;
  let lines = new Int32Array(0);
  let row = 0;
  while (!scanner.done) {
    if (row === lines.length) {
      checkShape(scanner.source, row, width);
      const grown = new Int32Array(Math.max(64, row * 2));
      grown.set(lines);
      lines = grown;
      for (const coder of coders) coder?.reserve(lines.length);
    }
    lines[row] = scanner.line;
    let blank = true;
    let column = 0;
    do {
      scanner.nextCell();
      const coder = column < width ? coders[column] : undefined;
      if (coder) {
        const code = coder.code();
        coder.codes[row] = code;
        if (code >= 0) blank = false;
      } else if ((blank || column >= width) && !scanner.cellIsBlank()) {
        if (column >= width) throw tooManyCells(`${scanner.source}, line ${lines[row]}`, width);
        blank = false;
      }
      column++;
    } while (!scanner.rowEnded);
    if (!blank) row++;
  }
  return lines.subarray(0, row);
}

function tooManyCells(place: string, width: number): InputError {
  return new InputError(
    `${place}: this row has more cells than the header, which has ${width}. ` +
      "Put quotation marks around any cell that holds the separator, or give each column a heading.",
  );
}

/** A table copied from a chat may keep its code fence. The opening line is passed over as any title is. */
function unfenced(bytes: Buffer): Buffer {
  const closing = bytes.toString("latin1", 0, 3) === "```" ? bytes.lastIndexOf("\n```") : -1;
  return closing < 0 ? bytes : bytes.subarray(0, closing);
}

export async function readCsv(file: Buffer, source: string, options: ReadOptions): Promise<Dataset> {
  const bytes = unfenced(await asUtf8(file, source, options.encoding));
  const top = readTop(bytes, source);
  const header = top.rows[0];
  if (!header) throw top.fault ?? new InputError(`${source} is empty. It needs a row of column names, then the data.`);
  if (header.some((cell) => cell.includes("\0"))) {
    throw new InputError(
      `${source} is not a text table, or is UTF-16 with no byte-order mark. Save it as CSV in UTF-8.`,
    );
  }
  checkShape(source, 1, header.length);
  const names = columnNames(header, `${source}, line ${top.starts[0]!.line}`);

  const extra = extraHeaderRows(top.rows);
  const wording = extra > 0 ? top.rows[1] : undefined;
  const body = top.starts[1 + extra]!;
  const scanner = new Scanner(bytes, top.separator.charCodeAt(0), source, body.position, body.line);
  const coders = names.map((): CellCoder | undefined => undefined);
  // The first column is always read, since it may show that the last row holds totals.
  const wanted = [...new Set([0, ...wantedColumns(names, options.columns, source)])];
  for (const index of wanted) coders[index] = new CellCoder(scanner);
  const lines = readBody(scanner, coders);

  const columns = wanted
    .map((index) => ({ ...coders[index]!.finish(names[index]!, lines.length), label: wording?.[index] || undefined }))
    .filter((column, index) => header[wanted[index]!] !== "" || column.levels.length > 0);
  const decimal_comma = hasDecimalComma(columns, top.separator);
  return { table: withoutTotals({ length: lines.length, columns, source, lines, decimal_comma }) };
}
