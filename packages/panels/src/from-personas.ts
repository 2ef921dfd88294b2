import { cellAt, checked, findColumn, type Table, tableFromRows } from "@sondage/core";
import { isIdLike, isWeightLike } from "./bookkeeping.ts";
import { type FramedPanel, personaFrame } from "./frame.ts";
import { panelFromRows, type RowsOptions } from "./from-rows.ts";
import { type PreparedPersona, preparedSchema } from "./schema.ts";

/**
 * Personas that were written beforehand. Without `n` each is used once, in the order given; with it they are drawn
 * without replacement, or in proportion to `weights`. By default every field but ids, weights and `model` is described.
 */
export function panelFromPersonas(
  personas: Table | readonly PreparedPersona[],
  options: RowsOptions = {},
): FramedPanel {
  const table =
    "columns" in personas ? personas : tableFromRows(checked(preparedSchema, personas, "personas").map(flatten));
  const models = findColumn(table, "model");
  const reserved = [models, ...[options.weights, options.id].map((name) => name && findColumn(table, name))];
  const described = table.columns.filter(
    (column) => !reserved.includes(column) && !isIdLike(column.name) && !isWeightLike(column.name),
  );
  const frame = personaFrame(table, { ...options, columns: options.columns ?? described.map(({ name }) => name) });
  return panelFromRows(
    {
      kind: "personas",
      table,
      frame,
      modelAt: (row) => models && cellAt(models, row)?.toString().trim(),
    },
    options,
  );
}

function flatten(persona: PreparedPersona): Record<string, unknown> {
  if (typeof persona === "string") return { description: persona };
  return Object.fromEntries(
    Object.entries(persona).map(([name, value]) => [name, typeof value === "object" ? inWords(value) : value]),
  );
}

/** A field as a persona's text gives it: a list is joined with commas. */
export function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${inWords(part)}`)
    .join("; ");
}
