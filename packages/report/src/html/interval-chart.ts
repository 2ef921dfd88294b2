import type { IntervalChart, Point } from "../document.ts";
import { formatInterval, formatValue } from "../format.ts";
import { type Axis, axisFor, legend, seriesClass } from "./axis.ts";
import { html, type Markup } from "./markup.ts";

/** Drawn with HTML and CSS and not SVG, so that long labels wrap, narrow screens reflow and the figures can be read out. */
export function intervalChart(chart: IntervalChart): Markup {
  const values = chart.rows.flatMap((row) =>
    row.points.flatMap((point) => [point.estimate, point.ci_low, point.ci_high]),
  );
  const axis = axisFor([...values, chart.reference, chart.bars ? 0 : null], chart.unit, chart.domain);
  const rows = chart.rows.map(({ heading, label, points }, index) => [
    heading !== undefined && heading !== chart.rows[index - 1]?.heading && html`<div class="heading">${heading}</div>`,
    html`<div class="row"><div class="label">${label}</div><div>${points.map((point) => lane(chart, axis, point))}</div></div>`,
  ]);
  const rules = axis.ticks.map((tick) => html`<span style="left:${tick.at}%"><b>${tick.label}</b></span>`);
  const reference =
    chart.reference !== undefined && html`<span class="reference" style="left:${axis.at(chart.reference)}%"></span>`;
  return html`<figure class="intervals">${legend(chart.series ?? [])}
<div class="plot"><div class="rules" aria-hidden="true">${rules}${reference}</div>${rows}</div>
${chart.axis && html`<figcaption>${chart.axis}</figcaption>`}</figure>`;
}

function lane(chart: IntervalChart, axis: Axis, point: Point): Markup {
  const span = (kind: string, from: number, to: number): Markup => {
    const [left, right] = [axis.at(Math.min(from, to)), axis.at(Math.max(from, to))];
    return html`<i class="${kind}" style="left:${left}%;width:${(right - left).toFixed(2)}%"></i>`;
  };
  const { estimate, ci_low: low, ci_high: high, series } = point;
  const bounded = typeof low === "number" && typeof high === "number";
  const value = formatValue(estimate, chart.unit);
  const title = `${series ? `${series}: ` : ""}${value}${bounded ? ` (${formatInterval(point, chart.unit)})` : ""}`;
  const marks = estimate !== null && [
    chart.bars && span("bar", 0, estimate),
    bounded && span("range", low, high),
    !chart.bars && html`<i class="dot" style="left:${axis.at(estimate)}%"></i>`,
  ];
  const colour = seriesClass(series === undefined ? 0 : (chart.series?.indexOf(series) ?? 0));
  return html`<div class="lane ${colour}" title="${title}"><div class="track">${marks}</div><span>${value}</span></div>`;
}
