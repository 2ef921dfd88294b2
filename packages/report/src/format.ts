import type { Point, Unit } from "./document.ts";

const MISSING = "–";
const counts = new Intl.NumberFormat("en-US");

const known = (value: number | null | undefined): value is number =>
  typeof value === "number" && Number.isFinite(value);

/** A value that rounds to zero loses its minus sign. */
export function formatNumber(value: number | null | undefined, digits = 2): string {
  return known(value) ? value.toFixed(digits).replace(/^-(?=[0.]+$)/, "") : MISSING;
}

export function formatCount(value: number | null | undefined): string {
  return known(value) ? counts.format(Math.round(value)) : MISSING;
}

export function formatPercent(share: number | null | undefined, digits = 1): string {
  return known(share) ? `${formatNumber(share * 100, digits)}%` : MISSING;
}

export function formatValue(value: number | null | undefined, unit: Unit): string {
  if (!known(value)) return MISSING;
  if (unit === "percent") return formatPercent(value);
  if (unit === "points") return `${value > 0 ? "+" : ""}${formatNumber(value * 100, 1)} pts`;
  // Small effects keep two significant digits.
  const size = Math.abs(value);
  return formatNumber(value, size === 0 || size >= 0.1 ? 2 : Math.min(6, 1 - Math.floor(Math.log10(size))));
}

export function formatInterval(point: Point, unit: Unit): string {
  if (!known(point.ci_low) || !known(point.ci_high)) return MISSING;
  return `${formatValue(point.ci_low, unit).replace(" pts", "")} to ${formatValue(point.ci_high, unit)}`;
}

export function formatP(p: number | null | undefined): string {
  return known(p) && p < 0.001 ? "<0.001" : formatNumber(p, 3);
}

export function formatCost(dollars: number | null | undefined): string {
  if (!known(dollars)) return "unknown";
  if (dollars > 0 && dollars < 0.0001) return "<$0.0001";
  return `$${dollars.toFixed(dollars > 0 && dollars < 1 ? 4 : 2)}`;
}
