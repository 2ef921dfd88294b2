import { extent, nice, ticks } from "d3-array";
import type { Unit } from "../document.ts";
import { html, type Markup } from "./markup.ts";

const TICKS = 5;
const COLOURS = 6;

export interface Axis {
  /** A value's place along the axis, from 0 to 100. */
  at(value: number): number;
  ticks: { at: number; label: string }[];
}

/** An axis over `domain`, or else over round limits that hold all the values. */
export function axisFor(values: (number | null | undefined)[], unit: Unit, domain?: [number, number]): Axis {
  const [least = 0, most = 1] = extent(values.filter((value): value is number => Number.isFinite(value)));
  const [low, high] = domain ?? nice(least, most > least ? most : least + 1, TICKS);
  const at = (value: number): number =>
    Number((Math.min(1, Math.max(0, (value - low) / (high - low))) * 100).toFixed(2));
  const label = (value: number): string =>
    `${Number((unit === "number" ? value : value * 100).toPrecision(10))}${unit === "percent" ? "%" : ""}`;
  return { at, ticks: ticks(low, high, TICKS).map((value) => ({ at: at(value), label: label(value) })) };
}

/** The class that gives a series its colour and shape. */
export function seriesClass(index: number): string {
  return `s${Math.max(0, index) % COLOURS}`;
}

export function legend(series: readonly string[]): Markup | false {
  const keys = series.map((name, index) => html`<span class="${seriesClass(index)}"><i class="dot"></i>${name}</span>`);
  return series.length > 1 && html`<div class="legend">${keys}</div>`;
}
