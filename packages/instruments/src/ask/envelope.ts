import type { JsonSchema } from "@sondage/core";
import { objectSchema } from "../items/item-type.ts";
import { givenIn, jsonOf } from "../parse/given.ts";
import { describesObject } from "../parse/json-schema.ts";

/** How a value travels in a reply. Providers enforce only the schema of an object, so any other goes under `answer`. */
export interface Envelope {
  schema: JsonSchema | undefined;
  /** The value that a reply gives, or else its text. */
  open(text: string): unknown;
  seal(value: unknown): string;
}

const PROSE: Envelope = { schema: undefined, open: (text) => text, seal: String };

const envelopes = new WeakMap<JsonSchema, Envelope>();

function wrap(schema: JsonSchema): Envelope {
  if (describesObject(schema)) {
    return { schema: { type: "object", ...schema }, open: (text) => jsonOf(text) ?? text, seal: JSON.stringify };
  }
  return { schema: objectSchema({ answer: schema }), open: givenIn, seal: (answer) => JSON.stringify({ answer }) };
}

export function envelopeOf(schema: JsonSchema | undefined): Envelope {
  if (!schema) return PROSE;
  if (!envelopes.has(schema)) envelopes.set(schema, wrap(schema));
  return envelopes.get(schema)!;
}
