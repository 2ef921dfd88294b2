/** The parts of JSON Schema that a kind's zod schema gives. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: string;
  enum?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
}

export type Shape = "text" | "number" | "switch" | "choice" | "list" | "tuple" | "group" | "named" | "any";

/** The schema with each `$ref` replaced by what it names. The result may hold cycles. */
export function linked(root: Schema): Schema {
  const copy = structuredClone(root);
  const references: Schema[] = [];
  JSON.stringify(copy, (_, value) => {
    if (value?.$ref || value?.allOf?.[0].$ref) references.push(value);
    return value;
  });
  function link(schema: Schema): Schema {
    const name = (schema.$ref ?? schema.allOf?.[0]?.$ref)?.split("/").at(-1);
    if (name === undefined) return schema;
    const { $ref, allOf, ...own } = schema;
    delete schema.$ref;
    delete schema.allOf;
    return Object.assign(schema, link(copy.$defs![name]!), own);
  }
  for (const schema of references) link(schema);
  return copy;
}

/** The forms that a value may take. Objects that differ by `type` count as one. */
export function alternatives(schema: Schema): Schema[] {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ type }));
  return schema.anyOf?.flatMap(alternatives) ?? [schema];
}

export function shapeOf(schema: Schema): Shape {
  if (schema.enum || schema.const) return "choice";
  if (schema.oneOf || schema.properties) return "group";
  if (schema.prefixItems) return "tuple";
  const shapes: Record<string, Shape> = {
    string: "text",
    number: "number",
    integer: "number",
    boolean: "switch",
    array: "list",
    object: "named",
  };
  return shapes[String(schema.type)] ?? "any";
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const valuesOf = (schema: Schema): Schema =>
  isRecord(schema.additionalProperties) ? schema.additionalProperties : {};

/** How well a value suits a schema: 0 for not at all. */
function fit(schema: Schema, value: unknown): number {
  const shape = shapeOf(schema);
  if (Array.isArray(value)) {
    if (shape !== "list") return Number(shape === "tuple");
    return 1 + Number(alternatives(schema.items ?? {}).some((each) => fit(each, value[0]) > 0));
  }
  if (isRecord(value)) {
    if (shape !== "group") return shape === "named" ? 2 : 0;
    return Object.keys(value).every((key) => !schema.properties || key in schema.properties) ? 3 : 1;
  }
  if (typeof value === "boolean" && shape === "switch") return 2;
  if (shape === "choice") return (schema.enum ?? [schema.const]).includes(value as string) ? 3 : 0.5;
  return shape === "number" ? (typeof value === "number" ? 2 : 0.5) : Number(shape === "text");
}

/** Whether the schema's control can show a value. A file that was written by hand may hold anything anywhere. */
export function canHold(schema: Schema, value: unknown): boolean {
  if (value === undefined) return true;
  const isNested = ["list", "tuple", "group", "named"].includes(shapeOf(schema));
  return typeof value === "object" ? fit(schema, value) > 0 : !isNested;
}

/** The alternative that a value takes. For no value, the first. */
export function alternativeFor(schema: Schema, value: unknown): Schema {
  const all = alternatives(schema);
  if (value === undefined) return all[0]!;
  if (shapeOf(schema) === "any" && all.length === 1) return schemaFrom(value);
  return all.reduce((best, each) => (fit(each, value) > fit(best, value) ? each : best));
}

/** Where anything is allowed, the form follows what is there. */
function schemaFrom(value: unknown): Schema {
  if (Array.isArray(value)) return { type: "array" };
  return isRecord(value) ? { type: "object" } : { type: ["string", "number"] };
}

export const typeName = (variant: Schema): string => variant.properties!.type!.const!;

/** Of objects that differ by `type`, the one that a value names. */
export function variantFor(schema: Schema, value: unknown): Schema {
  return schema.oneOf?.find((each) => isRecord(value) && typeName(each) === value.type) ?? schema.oneOf?.[0] ?? schema;
}

/** A value to start from, with a place for everything that is required. */
export function blank(schema: Schema): unknown {
  const first = variantFor(alternatives(schema)[0]!, undefined);
  switch (shapeOf(first)) {
    case "group":
      return Object.fromEntries((first.required ?? []).map((key) => [key, blank(first.properties![key]!)]));
    case "list":
      return Array.from({ length: first.minItems ?? 1 }, () => blank(first.items ?? {}));
    case "tuple":
      return first.prefixItems!.map(blank);
    case "named":
      return {};
    case "choice":
      return first.const ?? first.enum![0];
    case "switch":
      return true;
    case "number":
      return 1;
    default:
      return "";
  }
}

/** The keys that hold an object's main text. */
const TEXT_KEYS = ["label", "file", "text"];

/** A value recast in another of its forms, keeping what both can hold. */
export function recast(value: unknown, to: Schema): unknown {
  const shape = shapeOf(to);
  if (value === undefined || typeof value === "boolean") return blank(to);
  const entries = Array.isArray(value) ? value : isRecord(value) ? Object.keys(value) : [value];
  const main = isRecord(value) ? TEXT_KEYS.map((key) => value[key]).find(Boolean) : entries[0];
  const texts = entries.filter((each) => typeof each !== "object" && each !== "");
  if (shape === "text") return typeof main === "object" ? "" : (main ?? "");
  if (shape === "list" && texts.length > 0 && typeof blank(to.items ?? {}) === "string") return texts;
  if (shape === "named" && Array.isArray(value))
    return Object.fromEntries(texts.map((key) => [key, blank(valuesOf(to))]));
  const key = TEXT_KEYS.find((each) => to.properties?.[each]);
  return key && typeof value !== "object" ? { ...(blank(to) as object), [key]: value } : blank(to);
}
