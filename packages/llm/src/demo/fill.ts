import type { JsonSchema, Simulator } from "@sondage/core";

/** A value that fits a JSON Schema. `topic` seeds the choices, so the same persona answers alike. */
export function fillSchema(schema: JsonSchema, topic: string, simulator: Simulator): unknown {
  const bound = (keyword: string, otherwise: number) => Number(schema[keyword] ?? otherwise);
  if ("const" in schema) return schema.const;
  if (Array.isArray(schema.enum)) {
    const ordered = schema.enum.every((value) => typeof value === "number");
    return schema.enum[simulator.pick(topic, schema.enum.map(String), ordered)];
  }
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(alternatives)) return fillSchema(alternatives[0], topic, simulator);
  switch ([schema.type].flat()[0]) {
    case "object":
      return Object.fromEntries(
        Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>).map(([name, field]) => [
          name,
          fillSchema(field, `${topic}: ${name}`, simulator),
        ]),
      );
    case "array": {
      const length = Math.min(bound("maxItems", Number.POSITIVE_INFINITY), Math.max(bound("minItems", 0), 2));
      const item = (schema.items ?? {}) as JsonSchema;
      return Array.from({ length }, (_, index) => fillSchema(item, `${topic}: ${index}`, simulator));
    }
    case "boolean":
      return simulator.pick(topic, ["no", "yes"], true) === 1;
    case "integer":
    case "number": {
      const low = bound("minimum", Math.min(1, bound("maximum", 2) - 1));
      const share = (1 + Math.tanh(0.6 * simulator.taste(topic) + 0.4 * (simulator.random() - 0.5))) / 2;
      const value = low + share * (bound("maximum", low + 9) - low);
      return schema.type === "number" ? Math.round(value * 100) / 100 : Math.round(value);
    }
    case "null":
      return null;
    default:
      return simulator.remark(topic).slice(0, bound("maxLength", Number.POSITIVE_INFINITY));
  }
}
