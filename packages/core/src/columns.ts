import { InputError } from "./errors.ts";
import { cellAt, findColumn, getColumn, type NumberColumn, placeOf, type Table, type TextColumn } from "./table.ts";
import { columnBuilder } from "./table-builder.ts";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** How R, Stata, pandas and Excel write a missing number. In a text column these are ordinary levels. */
const MISSING_NUMBER = /^(|\.|na|n\/a|#n\/a|nan|null)$/i;

/** A typed number: `NaN` if it is marked missing, and `undefined` if it is not a number. */
export function parseNumber(text: string, decimalComma = false): number | undefined {
  const plain = text.trim().replace("−", "-");
  if (MISSING_NUMBER.test(plain)) return Number.NaN;
  // Beside decimal commas, the point in 1.250 may mark thousands.
  if (decimalComma && /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(plain)) return undefined;
  const dotted = decimalComma ? plain.replace(",", ".") : plain;
  return NUMBER.test(dotted) && Number.isFinite(Number(dotted)) ? Number(dotted) : undefined;
}

/** A column as numbers. A cell that is neither a number nor missing is the user's error. */
export function numberColumn(table: Table, name: string): NumberColumn {
  const column = getColumn(table, name);
  if (column.type === "number") return column;
  const numbers = column.levels.map((level) => parseNumber(level, table.decimal_comma));
  const values = new Float64Array(table.length);
  for (let row = 0; row < table.length; row++) {
    const code = column.codes[row]!;
    const value = code < 0 ? Number.NaN : numbers[code];
    if (value === undefined) {
      throw new InputError(
        `${placeOf(table, row)}: "${column.levels[code]}" in column "${column.name}" is not a number. ` +
          "Write it in digits, with no unit or thousands separator, or leave the cell empty.",
      );
    }
    values[row] = value;
  }
  return { type: "number", name: column.name, label: column.label, values };
}

/** A column as coded levels. Numbers become their text. */
export function textColumn(table: Table, name: string): TextColumn {
  const column = getColumn(table, name);
  if (column.type === "text") return column;
  const builder = columnBuilder(column.name);
  for (const [row, value] of column.values.entries()) if (!Number.isNaN(value)) builder.set(row, String(value));
  return { ...(builder.finish(table.length) as TextColumn), label: column.label };
}

/** A column of weights: complete, none negative, and not all zero. */
export function weightColumn(table: Table, name: string): NumberColumn {
  const column = numberColumn(table, name);
  const bad = column.values.findIndex((weight) => !(weight >= 0 && Number.isFinite(weight)));
  if (bad >= 0) {
    const fault = Number.isNaN(column.values[bad]) ? "is missing" : `is ${column.values[bad]}`;
    throw new InputError(
      `${placeOf(table, bad)}: the weight in column "${column.name}" ${fault}. Give every row a weight of 0 or more.`,
    );
  }
  if (!column.values.some((weight) => weight > 0)) {
    throw new InputError(`${table.source ?? "The table"} has no positive weight in column "${column.name}".`);
  }
  return column;
}

/** Whether a table says of itself, in a column of that name, that it is `synthetic` or `simulated`. */
export function isMarked(table: Table, mark: "synthetic" | "simulated"): boolean {
  const column = findColumn(table, mark);
  return column !== undefined && /^(true|1)$/i.test(String(cellAt(column, 0)));
}
