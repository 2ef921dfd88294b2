import type { ItemAudit } from "@sondage/instruments";
import type { Block, Grid, IntervalChart, Section } from "../../document.ts";
import { formatCount, formatP, formatPercent } from "../../format.ts";

function orderChart(items: ItemAudit[]): IntervalChart {
  return {
    type: "intervals",
    unit: "points",
    reference: 0,
    axis: "Points that an option gains from being shown first",
    rows: items.flatMap(({ item_id, first_option }) => {
      if (!first_option) return [];
      const { estimate, ci_low, ci_high } = first_option;
      return { label: item_id, points: [{ estimate, ci_low, ci_high }] };
    }),
  };
}

function auditTable(items: ItemAudit[]): Grid {
  return {
    type: "table",
    columns: [
      "Item",
      "Valid",
      "Invalid",
      "Refused",
      "Failed",
      "Nonresponse",
      "p, first option",
      "p, any order",
      "Note",
    ],
    rows: items.map(({ item_id, counts, nonresponse_rate, first_option, any_order, order_note }) => [
      item_id,
      ...[counts.valid, counts.invalid, counts.refused, counts.failed].map(formatCount),
      formatPercent(nonresponse_rate),
      formatP(first_option?.p_holm),
      formatP(any_order?.p_holm),
      order_note ?? "",
    ]),
  };
}

/** Failures by item, and how much the order of the options moved the answers. */
export function auditSection(items: ItemAudit[]): Section {
  const chart = orderChart(items);
  const table: Block = { type: "details", title: "Failures and tests, by item", blocks: [auditTable(items)] };
  return {
    title: "Order effects and failures",
    note: "An opinion should not depend on where its option stands. The p-values are Holm-adjusted across items.",
    detail: true,
    blocks: chart.rows.length > 0 ? [chart, table] : table.blocks,
  };
}
