import type { XyChart } from "../document.ts";
import { formatValue } from "../format.ts";
import { axisFor, legend, seriesClass } from "./axis.ts";
import { html, type Markup } from "./markup.ts";

const LEFT = 60;
const TOP = 10;
const HEIGHT = 300;

export function xyChart(chart: XyChart): Markup {
  const width = chart.diagonal ? HEIGHT : 520;
  const points = chart.series.flatMap((series) => series.points);
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const xAxis = axisFor(chart.diagonal ? [...xs, ...ys] : xs, chart.x.unit);
  const yAxis = axisFor(chart.diagonal ? [...xs, ...ys] : ys, chart.y.unit);
  const across = (at: number): string => (LEFT + (at / 100) * width).toFixed(1);
  const up = (at: number): string => (TOP + (1 - at / 100) * HEIGHT).toFixed(1);

  const rules = [
    xAxis.ticks.map(
      ({ at, label }) =>
        html`<path d="M${across(at)} ${TOP}v${HEIGHT}"/><text x="${across(at)}" y="${TOP + HEIGHT + 18}" text-anchor="middle">${label}</text>`,
    ),
    yAxis.ticks.map(
      ({ at, label }) =>
        html`<path d="M${LEFT} ${up(at)}h${width}"/><text x="${LEFT - 8}" y="${up(at)}" dy="4" text-anchor="end">${label}</text>`,
    ),
    chart.diagonal && html`<path class="reference" d="M${LEFT} ${TOP + HEIGHT}l${width} -${HEIGHT}"/>`,
  ];
  const marks = chart.series.map(({ name, line, points }, index) => {
    if (line) {
      const path = points.map(({ x, y }) => `${across(xAxis.at(x))},${up(yAxis.at(y))}`).join(" ");
      return html`<polyline class="${seriesClass(index)}" points="${path}"><title>${name}</title></polyline>`;
    }
    return points.map(({ x, y, label }) => {
      const title = `${label ?? name}: ${formatValue(x, chart.x.unit)}, ${formatValue(y, chart.y.unit)}`;
      return html`<circle class="${seriesClass(index)}" cx="${across(xAxis.at(x))}" cy="${up(yAxis.at(y))}" r="4"><title>${title}</title></circle>`;
    });
  });
  const [outerWidth, outerHeight] = [LEFT + width + 24, TOP + HEIGHT + 48];
  return html`<figure class="xy">${legend(chart.series.map((series) => series.name))}
<svg role="img" aria-label="${chart.y.label} against ${chart.x.label}" width="${outerWidth}" viewBox="0 0 ${outerWidth} ${outerHeight}">${rules}${marks}
<text x="${across(50)}" y="${outerHeight - 6}" text-anchor="middle">${chart.x.label}</text>
<text transform="translate(12 ${up(50)}) rotate(-90)" text-anchor="middle">${chart.y.label}</text></svg></figure>`;
}
