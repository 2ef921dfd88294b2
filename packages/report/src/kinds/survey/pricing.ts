import type { Estimate } from "@sondage/core";
import type { PricingResult } from "@sondage/instruments";
import type { Block, Card, Section } from "../../document.ts";
import { estimateChart, estimateTable } from "../../estimates.ts";
import { formatCount, formatInterval, formatValue } from "../../format.ts";

const POINTS: Record<string, string> = {
  marginal_cheapness: "Lowest acceptable price",
  optimal: "Optimal price",
  indifference: "Indifference price",
  marginal_expensiveness: "Highest acceptable price",
};

/** A card for each Van Westendorp and Gabor–Granger item. */
export function pricingSections(items: PricingResult[]): Section[] {
  if (items.length === 0) return [];
  const note = "A persona spends no money. Use these figures to choose the prices to test with people, not to set one.";
  return [{ title: "Pricing", note, blocks: items.map(pricingCard) }];
}

function pricingCard(result: PricingResult): Card {
  const { item, method, unit, counts, curves, estimates } = result;
  const isMeter = method === "van_westendorp";
  const price = unit ? `Price (${unit})` : "Price";
  const overall = estimates.filter((row) => row.group === null);
  const chart: Block = {
    type: "xy",
    x: { label: price, unit: "number" },
    y: { label: isMeter ? "Share who find it" : "Share who would buy", unit: "percent" },
    series: curves.map(({ name, points }) => ({
      name,
      line: true,
      points: points.map(({ price, share }) => ({ x: price, y: share })),
    })),
  };
  const grouped = estimates.filter(
    (row) => row.group !== null && row.quantity === (isMeter ? "price_point" : "demand"),
  );
  const bySubgroup = estimateTable(grouped.map(named), isMeter ? "number" : "percent");
  const fault = isMeter
    ? "had prices out of order, and are left out"
    : "would buy at a price above one they refused, and are kept";
  const incomplete =
    counts.incomplete > 0 ? ` Another ${formatCount(counts.incomplete)} lack a valid answer, and are left out.` : "";
  const isEmpty = curves.every((curve) => curve.points.length === 0);
  const figures = isMeter ? pointBlocks(overall, price) : demandBlocks(overall, price);
  return {
    type: "card",
    title: `${item}: ${isMeter ? "Van Westendorp" : "Gabor–Granger"}`,
    note: `${formatCount(counts.inconsistent)} of ${formatCount(counts.consistent + counts.inconsistent)} sets of answers ${fault}.${incomplete}`,
    blocks: isEmpty
      ? []
      : [
          chart,
          ...figures,
          ...(grouped.length > 0 ? [{ type: "details" as const, title: "By subgroup", blocks: [bySubgroup] }] : []),
        ],
  };
}

const named = (row: Estimate): Estimate => ({ ...row, level: POINTS[row.level!] ?? row.level });

function pointBlocks(estimates: Estimate[], axis: string): Block[] {
  const points = estimates.filter((row) => row.quantity === "price_point").map(named);
  return [estimateChart(points, { unit: "number", axis })];
}

function demandBlocks(estimates: Estimate[], price: string): Block[] {
  const demand = estimates.filter((row) => row.quantity === "demand");
  const revenue = estimates.filter((row) => row.quantity === "revenue");
  const best = revenue.reduce((a, b) => (b.estimate! > a.estimate! ? b : a));
  const edge = best === revenue.at(-1) ? " That is the highest price asked, so the peak may lie above it." : "";
  const rows = demand.map((row, step) => [
    row.level!,
    formatValue(row.estimate, "percent"),
    formatInterval(row, "percent"),
    formatValue(revenue[step]!.estimate, "number"),
    formatInterval(revenue[step]!, "number"),
  ]);
  const text =
    best.estimate! > 0
      ? `Of these prices, ${best.level} brings the most revenue.${edge}`
      : "Nobody would buy at any of these prices.";
  return [
    { type: "table", columns: [price, "Would buy", "95% interval", "Revenue per persona", "95% interval"], rows },
    { type: "text", text },
  ];
}
