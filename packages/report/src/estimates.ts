import type { Estimate } from "@sondage/core";
import type { Grid, IntervalChart, Unit } from "./document.ts";
import { formatCount, formatInterval, formatP, formatValue } from "./format.ts";

/** Any estimates as a table. A column appears only if it tells the rows apart, or holds a figure. */
export function estimateTable(estimates: readonly Estimate[], unit: Unit = "number"): Grid {
  const varies = (cell: (row: Estimate) => unknown): boolean => new Set(estimates.map(cell)).size > 1;
  const any = (cell: (row: Estimate) => unknown): boolean => estimates.some((row) => (cell(row) ?? null) !== null);
  const all: [label: string, shown: boolean, cell: (row: Estimate) => string][] = [
    ["Quantity", varies((row) => row.quantity), (row) => row.quantity],
    ["Term", varies((row) => row.term) || !any((row) => row.level), (row) => row.term],
    ["Level", any((row) => row.level), (row) => row.level ?? ""],
    ["Group", any((row) => row.group), (row) => row.group ?? "all"],
    ["Source", varies((row) => row.source), (row) => row.source ?? ""],
    ["Estimate", true, (row) => formatValue(row.estimate, unit)],
    ["95% interval", any((row) => row.ci_low), (row) => formatInterval(row, unit)],
    ["p", any((row) => row.p_value), (row) => formatP(row.p_value)],
    ["n", true, (row) => formatCount(row.n)],
  ];
  const columns = all.filter(([, shown]) => shown);
  return {
    type: "table",
    columns: columns.map(([label]) => label),
    rows: estimates.map((row) => columns.map(([, , cell]) => cell(row))),
  };
}

export interface ChartOptions extends Omit<IntervalChart, "type" | "rows" | "series"> {
  /** A row's label; by default its level, or else its term. */
  label?: (row: Estimate) => string;
  heading?: (row: Estimate) => string;
  /** Estimates with the same heading and label share a row, and this tells them apart. */
  series?: (row: Estimate) => string;
}

/** Any estimates as a dot-and-interval chart, in the order given. */
export function estimateChart(estimates: readonly Estimate[], options: ChartOptions): IntervalChart {
  const { label = (row) => row.level ?? row.term, heading, series, ...rest } = options;
  const rows = new Map<string, IntervalChart["rows"][number]>();
  for (const each of estimates) {
    const row = { label: label(each), heading: heading?.(each), points: [] };
    const key = JSON.stringify([row.heading, row.label]);
    if (!rows.has(key)) rows.set(key, row);
    const { estimate, ci_low, ci_high } = each;
    rows.get(key)!.points.push({ estimate, ci_low, ci_high, series: series?.(each) });
  }
  return {
    type: "intervals",
    ...rest,
    rows: [...rows.values()],
    series: series && [...new Set(estimates.map(series))],
  };
}
