import { InputError, type JsonSchema, suggest } from "@sondage/core";

const text = { type: "string" };
const whole = { type: "integer" };

const record = (required: JsonSchema, optional: JsonSchema = {}): JsonSchema => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

const reasoned = (required: JsonSchema): JsonSchema => record(required, { reasoning: text });

/** What a question's `extraction_schema` can name. */
export const questionSchemas = {
  likert: reasoned({ rating: whole }),
  yes_no: reasoned({ answer: { type: "boolean" } }),
  pick_one: reasoned({ choice: text }),
  ranking: record({ ranked: { type: "array", items: reasoned({ name: text, rank: whole }) } }),
};

/** What a run's `extract_schema` can name. */
export const runSchemas = {
  ...questionSchemas,
  sentiment: record({
    sentiment: { ...text, enum: ["positive", "negative", "neutral", "mixed"] },
    confidence: { type: "number", minimum: 0, maximum: 1 },
  }),
  themes: record({ themes: { type: "array", items: text }, primary_theme: text }),
  rating: record({ rating: { ...whole, minimum: 1, maximum: 10 }, explanation: text }),
};

export const extractSchemaNames = Object.keys(runSchemas);

export function schemaNamed(given: string | JsonSchema, among: Record<string, JsonSchema>): JsonSchema {
  if (typeof given !== "string") return given;
  if (Object.hasOwn(among, given)) return among[given]!;
  throw new InputError(`There is no extraction schema "${given}". ${suggest(given, Object.keys(among))}`);
}
