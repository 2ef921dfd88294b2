import {
  asTable,
  checkTemplate,
  counted,
  type Data,
  findColumn,
  fold,
  InputError,
  listed,
  placeholders,
  range,
  weightColumn,
} from "@sondage/core";
import { blankWarnings, describer } from "./describe.ts";
import { attributesAt, type Field, readField } from "./fields.ts";
import type { FramedPanel } from "./frame.ts";
import { fileName, sourceIds } from "./from-rows.ts";
import { hasVariants } from "./variants.ts";

/** The same personas under another template, or as a list of their fields under none. For robustness checks. */
export function withTemplate(panel: FramedPanel, template: string | undefined): FramedPanel {
  if (hasVariants(panel)) {
    throw new InputError("A model wrote this panel's variants, so no template applies to them. Vary one or the other.");
  }
  checkTemplate(template ?? "", panel.frame.fields, "The persona template");
  const frame = { ...panel.frame, template };
  // A list in place of a template says what the template said, and nothing that was only stored.
  if (panel.frame.template !== undefined) {
    frame.background = placeholders(panel.frame.template).filter((name) => !frame.answers.includes(name));
  }
  const describe = describer(frame);
  const personas = panel.personas.map((persona) => ({ ...persona, text: describe(persona.attributes) }));
  const outdated = blankWarnings(panel.frame, personas);
  const warnings = [...panel.warnings.filter((each) => !outdated.includes(each)), ...blankWarnings(frame, personas)];
  return { ...panel, personas, warnings, frame };
}

/**
 * A persona for each row of a human pilot, in the pilot's order, described with the panel's fields, wording and
 * template. The pilot's other columns, its answers among them, are never read.
 */
export function pilotPanel(panel: FramedPanel, pilot: Data, options: { weights?: string } = {}): FramedPanel {
  if (hasVariants(panel)) throw new InputError("A pilot cannot be matched to model-written variants. Remove variants.");
  const table = asTable(pilot);
  const { frame } = panel;
  const source = table.source ?? "the pilot";
  const sent = [...(frame.template ? placeholders(frame.template) : frame.background), ...frame.answers];
  const absent = sent.filter((name) => !findColumn(table, name));
  if (absent.length > 0) {
    throw new InputError(
      `The personas are described by ${listed(absent)}, which ${source} lacks. ` +
        "Pilot and panel need the same fields: add the column, or drop the field from the panel.",
    );
  }
  const warnings: string[] = [];
  const fields = frame.fields
    .filter((name) => findColumn(table, name))
    .map((name) => respell(readField(table, name), panel.levels, warnings));
  const weights = options.weights ? weightColumn(table, options.weights).values : undefined;
  // With a shared id column, a person who is in both the pilot and the panel has one `source_id`.
  const sourceIdAt = sourceIds(table, frame.id && findColumn(table, frame.id)?.name, "pilot");
  const describe = describer(frame);
  const personas = range(table.length).map((row) => {
    const attributes = attributesAt(fields, row);
    const weight = weights?.[row] ?? 1;
    return { id: `pilot-${row + 1}`, text: describe(attributes), attributes, weight, source_id: sourceIdAt(row) };
  });
  const levels = fields
    .filter(({ name }) => Object.hasOwn(panel.levels, name))
    .map(({ name, values }) => [name, [...new Set([...panel.levels[name]!, ...values.map(String)])]]);
  const description = `${counted(table.length, "persona")}, one for each person in ${fileName(source)}.`;
  return {
    personas,
    levels: Object.fromEntries(levels),
    origin: { kind: "data", description, margins: panel.origin.margins, calibrated_on: [] },
    warnings: [...warnings, ...blankWarnings(frame, personas)],
    frame,
  };
}

/** Takes the panel's spelling of each level, and warns of levels that the panel does not have. */
function respell(field: Field, levels: FramedPanel["levels"], warnings: string[]): Field {
  if (!Object.hasOwn(levels, field.name)) return field;
  const spelling = new Map(levels[field.name]!.map((level) => [fold(level), level]));
  const unknown = field.values.map(String).filter((value) => !spelling.has(fold(value)));
  if (unknown.length > 0) {
    warnings.push(
      `The pilot has ${field.name} ${listed(unknown.map((value) => `"${value}"`))}, which the panel does not. ` +
        "Check that both are coded alike.",
    );
  }
  const values = field.values.map((value) =>
    typeof value === "string" ? (spelling.get(fold(value)) ?? value) : value,
  );
  return { ...field, values };
}
