import type { JsonSchema } from "@sondage/core";

const isSchema = (value: unknown): value is JsonSchema =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A copy in which `change` has been applied to the schema and to every schema within it. */
function mapSchema(schema: JsonSchema, change: (schema: JsonSchema) => JsonSchema): JsonSchema {
  const inner = (value: unknown) => (isSchema(value) ? mapSchema(value, change) : value);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (keyword === "items") return [keyword, inner(value)];
    if (/^(any|all|one)Of$/.test(keyword) && Array.isArray(value)) return [keyword, value.map(inner)];
    if (/^(properties|\$defs)$/.test(keyword) && isSchema(value)) {
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, inner(each)]))];
    }
    return [keyword, value];
  });
  return change(Object.fromEntries(entries));
}

const BOUNDS = /^(minimum|maximum|exclusiveM\w+|multipleOf|minLength|maxLength|maxItems|uniqueItems)$/;

/** Anthropic rejects bounds and open objects. Replies are checked here in any case. */
export function anthropicSchema(schema: JsonSchema): JsonSchema {
  return mapSchema(schema, (each) => {
    const kept = Object.entries(each).filter(
      ([keyword, value]) => !BOUNDS.test(keyword) && !(keyword === "minItems" && Number(value) > 1),
    );
    return { ...Object.fromEntries(kept), ...(each.type === "object" && { additionalProperties: false }) };
  });
}

const strictness = new WeakMap<JsonSchema, boolean>();

/** Whether OpenAI can enforce it: every object closed, with all of its fields required. */
export function isStrict(schema: JsonSchema): boolean {
  if (strictness.has(schema)) return strictness.get(schema)!;
  let strict = true;
  mapSchema(schema, (each) => {
    const required = Array.isArray(each.required) ? each.required.length : 0;
    const closed = each.additionalProperties === false && required === Object.keys(each.properties ?? {}).length;
    if (each.type === "object" && !closed) strict = false;
    if (["allOf", "oneOf", "not", "if", "uniqueItems"].some((keyword) => keyword in each)) strict = false;
    return each;
  });
  strictness.set(schema, strict);
  return strict;
}
