import { cellAt, checked, findColumn, type Table, tableFromRows } from "@sondage/core";
import { isIdLike, isWeightLike } from "./bookkeeping.ts";
import { type FramedPanel, personaFrame } from "./frame.ts";
import { panelFromRows, type RowsOptions } from "./from-rows.ts";
import { overridesSchema, type PreparedPersona, preparedSchema } from "./schema.ts";

/**
 * Personas that were written beforehand. Without `n` each is used once, in the order given; with it they are drawn
 * without replacement, or in proportion to `weights`. By default every field but ids, weights, `model` and
 * `llm_overrides` is described.
 */
export function panelFromPersonas(
  personas: Table | readonly PreparedPersona[],
  options: RowsOptions = {},
): FramedPanel {
  const listed = "columns" in personas ? [] : checked(preparedSchema, personas, "personas");
  const table = "columns" in personas ? personas : tableFromRows(listed.map(flatten));
  const overrides = listed.map(overridesOf);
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
      ownAt(row) {
        const { model: overriding, ...settings } = overrides[row] ?? {};
        const model = (models && cellAt(models, row)?.toString().trim()) || overriding;
        return { ...(model && { model }), ...(Object.keys(settings).length > 0 && { settings }) };
      },
    },
    options,
  );
}

function overridesOf(persona: PreparedPersona, index: number) {
  const given = typeof persona === "string" ? undefined : persona.llm_overrides;
  return given ? checked(overridesSchema, given, `The llm_overrides of persona ${index + 1}`) : undefined;
}

function flatten(persona: PreparedPersona): Record<string, unknown> {
  if (typeof persona === "string") return { description: persona };
  const { llm_overrides: _, ...fields } = persona;
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, typeof value === "object" ? inWords(value) : value]),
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
