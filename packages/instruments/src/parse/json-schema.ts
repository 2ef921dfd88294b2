import { InputError, type JsonSchema, type Parsed, pathText, validate } from "@sondage/core";
import { z } from "zod";
import type { Measure } from "../items/item-type.ts";
import { isRecord } from "./given.ts";

export const jsonSchemaSchema = z.record(z.string(), z.unknown());

const validators = new WeakMap<JsonSchema, z.ZodType>();

export function validatorFor(schema: JsonSchema): z.ZodType {
  try {
    if (!validators.has(schema)) validators.set(schema, z.fromJSONSchema({ ...impliedType(schema), ...schema }));
  } catch (error) {
    throw new InputError(`This JSON Schema cannot be used: ${(error as Error).message}`, { cause: error });
  }
  return validators.get(schema)!;
}

const impliedType = (schema: JsonSchema) => ("properties" in schema ? { type: "object" as const } : {});

export const describesObject = (schema: JsonSchema): boolean => schema.type === "object" || "properties" in schema;

/** The value, if it fits the schema. */
export function readJson(given: unknown, schema: JsonSchema): Parsed<unknown> {
  const result = validate(validatorFor(schema), given);
  if ("value" in result) return { value: given };
  if (typeof given === "string" && /^(-?\d+(\.\d+)?|true|false)$/.test(given.trim())) {
    return readJson(JSON.parse(given.trim().replace(/^(-?)0+(?=\d)/, "$1")), schema);
  }
  const faults = result.problems.slice(0, 3).map(({ path, message }) => `${pathText(path) || "The reply"}: ${message}`);
  return { problem: `Reply with JSON that fits the schema. ${faults.join(" ")}` };
}

/** A mean for each number that the schema holds at its top, and shares for each enum and boolean. */
export function schemaMeasures(schema: JsonSchema): Measure[] {
  if (!isRecord(schema.properties)) return fieldMeasures(schema, (value) => value);
  return Object.entries(schema.properties).flatMap(([part, field]) =>
    fieldMeasures(field, (value) => (isRecord(value) ? value[part] : undefined)).map((each) => ({ ...each, part })),
  );
}

function fieldMeasures(field: unknown, pick: (value: unknown) => unknown): Measure[] {
  if (!isRecord(field)) return [];
  const measure = (kind: Measure["kind"], level: string | null, of: (value: unknown) => number): Measure => ({
    quantity: kind,
    kind,
    level,
    of: (answer) => {
      const value = pick(answer.value);
      return value === undefined || value === null ? null : of(value);
    },
  });
  const listed = isRecord(field.items) ? field.items.enum : field.enum;
  const levels: unknown[] = field.type === "boolean" ? [true, false] : Array.isArray(listed) ? listed : [];
  const shares = levels.map((level) => measure("share", String(level), (value) => +[value].flat().includes(level)));
  return field.type === "number" || field.type === "integer" ? [...shares, measure("mean", null, Number)] : shares;
}
