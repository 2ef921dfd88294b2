import { type Column, cellAt, parseNumber, type Table, takeRows } from "@sondage/core";

function endsInSum(column: Column, table: Table): boolean {
  const numberAt = (row: number) =>
    parseNumber(String(cellAt(column, row) ?? "").replace("%", ""), table.decimal_comma);
  let sum = 0;
  for (let row = 0; row < table.length - 1; row++) sum += numberAt(row) || 0;
  // Saved cells are often rounded, and their sum is not.
  return Math.abs(sum - (numberAt(table.length - 1) ?? Number.NaN)) <= Math.abs(sum) / 100;
}

/** A spreadsheet's last row is no observation if it is headed "Total" and holds nothing but its columns' sums. */
export function withoutTotals(table: Table): Table {
  const last = table.length - 1;
  const [first, ...others] = table.columns;
  if (last < 2 || !first || !/^(grand )?totals?:?$/i.test(String(cellAt(first, last)))) return table;
  if (!others.every((column) => cellAt(column, last) === null || endsInSum(column, table))) return table;
  const rest = takeRows(table, [...Array(last).keys()]);
  // Levels stand in order of appearance, so one that only the totals had is the last.
  const columns = rest.columns.map((column) =>
    column.type === "text" && !column.codes.includes(column.levels.length - 1)
      ? { ...column, levels: column.levels.slice(0, -1) }
      : column,
  );
  return { ...rest, columns };
}
