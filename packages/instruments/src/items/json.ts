import { within } from "@sondage/core";
import { z } from "zod";
import { jsonSchemaSchema, readJson, schemaMeasures, validatorFor } from "../parse/json-schema.ts";
import { itemSchemaOf } from "../spec/item.ts";
import type { ItemType } from "./item-type.ts";

const schema = itemSchemaOf("json", {
  schema: jsonSchemaSchema.describe("The JSON Schema that the answer must fit."),
  max_tokens: z.int().positive().optional().describe("The limit on the reply's length; 800 by default."),
});

export const jsonType: ItemType<z.infer<typeof schema>> = {
  schema,
  shape: "object",
  check(item) {
    within(["schema"], () => validatorFor(item.schema));
  },
  task: ({ item, say }) => ({
    instruction: say("json", { schema: JSON.stringify(item.schema) }),
    schema: item.schema,
    max_tokens: item.max_tokens ?? 800,
  }),
  parse(given, { item }) {
    const parsed = readJson(given, item.schema);
    if (!("value" in parsed)) return parsed;
    const { value } = parsed;
    const response = typeof value === "string" ? value : JSON.stringify(value);
    return { value: { response, score: typeof value === "number" ? value : null, value } };
  },
  measures: (item) => schemaMeasures(item.schema),
};
