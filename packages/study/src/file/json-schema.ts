import type { JsonSchema } from "@sondage/core";
import { z } from "zod";
import { kindNames, loadKind } from "../kinds/index.ts";

const OPTIONS = { io: "input", unrepresentable: "any" } as const;

/** What a kind's file may hold, for an editor. */
export async function describeKind(name: string): Promise<{ label: string; schema: JsonSchema }> {
  const { label, schema } = await loadKind(name);
  return { label, schema: z.toJSONSchema(schema, OPTIONS) };
}

/** The JSON Schema of each kind's file, and of a study file of any kind. */
export async function studyJsonSchemas(): Promise<{ kinds: Record<string, JsonSchema>; any: JsonSchema }> {
  const schemas = await Promise.all(kindNames.map(async (name) => (await loadKind(name)).schema));
  return {
    kinds: Object.fromEntries(schemas.map((schema, index) => [kindNames[index], z.toJSONSchema(schema, OPTIONS)])),
    any: z.toJSONSchema(z.union(schemas).meta({ title: "Sondage study" }), {
      ...OPTIONS,
      target: "draft-7",
      reused: "ref",
    }),
  };
}
