import type { Grid, IntervalChart, XyChart } from "./document.ts";
import { formatInterval, formatValue } from "./format.ts";

const NUMERIC = /^(|–|unknown|[<+$-]*[\d.,]+(%| pts|×| \*)?( to \S+( pts)?| \(.{0,40}\))?)$/;

/** Which columns hold figures, and so align to the right. The first holds labels, whatever they look like. */
export function numericColumns(grid: Grid): boolean[] {
  return grid.columns.map((_, column) => column > 0 && grid.rows.every((row) => NUMERIC.test(row[column] ?? "")));
}

/** A chart's figures as a table, for renderers that cannot draw. */
export function chartAsGrid(chart: IntervalChart | XyChart): Grid {
  if (chart.type === "xy") {
    const rows = chart.series.flatMap(({ name, points }) =>
      points.map(({ x, y, label }) => [label ?? name, formatValue(x, chart.x.unit), formatValue(y, chart.y.unit)]),
    );
    return { type: "table", columns: ["", chart.x.label, chart.y.label], rows };
  }
  const series = chart.series?.length ? chart.series : ["Estimate"];
  const headed = chart.rows.some((row) => row.heading !== undefined);
  const pointOf = (row: IntervalChart["rows"][number], name: string) =>
    row.points.find((point) => (point.series ?? series[0]) === name);
  const withInterval = (name: string): boolean =>
    chart.rows.some((row) => typeof pointOf(row, name)?.ci_low === "number");
  const figures = series.map((name) => ({ name, interval: series.length <= 3 && withInterval(name) }));
  return {
    type: "table",
    columns: [
      ...(headed ? [""] : []),
      "",
      ...figures.flatMap(({ name, interval }) => (interval ? [name, "95% interval"] : name)),
    ],
    rows: chart.rows.map((row, index) => [
      ...(headed ? [row.heading === chart.rows[index - 1]?.heading ? "" : (row.heading ?? "")] : []),
      row.label,
      ...figures.flatMap(({ name, interval }) => {
        const point = pointOf(row, name) ?? { estimate: null };
        const value = formatValue(point.estimate, chart.unit);
        return interval ? [value, formatInterval(point, chart.unit)] : value;
      }),
    ]),
  };
}
