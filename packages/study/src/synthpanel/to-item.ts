import { checked, type JsonSchema, labelsSchema, within } from "@sondage/core";
import type { Condition, ItemSpec } from "@sondage/instruments";
import { z } from "zod";
import type { FollowUp, Question } from "./instrument-file.ts";
import { questionSchemas, schemaNamed } from "./named-schemas.ts";

/** Nothing in these questions asks for brevity, so they get more room than an ordinary open item. */
export const MAX_TOKENS = 1024;
const MAX_RATING_POINTS = 21;

export interface ItemOptions {
  /** Makes every answer an object of this shape, unless its question has a schema of its own. */
  schema?: JsonSchema;
  /** Records every answer in prose in this shape too, unless its question has an extraction schema of its own. */
  extract?: JsonSchema;
  template(text: string): string;
  warn(message: string): void;
}

const labels = z.array(z.coerce.string()).pipe(labelsSchema);
const JSON_TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
// YAML 1.1 reads a bare yes or no as a boolean.
const flag = z.union([z.boolean(), z.stringbool()]);

const answerSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), max_tokens: z.int().positive().default(MAX_TOKENS) }),
  z.object({ type: z.literal("scale"), min: z.int(), max: z.int() }),
  z.object({ type: z.literal("enum"), options: labels }),
  z.object({ type: z.literal("tagged_themes"), taxonomy: labels, multi: flag.default(false) }),
]);

/** The item type, and its keys, that a `response_schema` stands for. */
function typeOf(given: JsonSchema, warn: ItemOptions["warn"]) {
  const isNamed = answerSchema.options.some(({ shape }) => shape.type.value === given.type);
  const isJson = typeof given.type !== "string" || JSON_TYPES.includes(given.type);
  if (isJson) return { type: "json", schema: given, max_tokens: MAX_TOKENS } as const;
  if (!isNamed) warn(`The response_schema type "${given.type}" is unknown, so its question is answered in prose.`);
  const answer = checked(answerSchema, isNamed ? given : { type: "text" }, "The schema");
  switch (answer.type) {
    case "text":
      return { type: "open", max_tokens: answer.max_tokens, instruction: "" } as const;
    case "enum":
      return { type: "choice", options: answer.options } as const;
    case "tagged_themes":
      return { type: answer.multi ? "multi" : "choice", options: answer.taxonomy } as const;
    case "scale": {
      const { min, max } = answer;
      if (max - min < MAX_RATING_POINTS) return { type: "rating", min, max, randomize: false } as const;
      return { type: "number", min, max, integer: true } as const;
    }
  }
}

/** `undefined` always holds, and `null` never does. */
function conditionOf(written: string, warn: ItemOptions["warn"]): Condition | undefined | null {
  const [head = "", ...rest] = written.split(":");
  const [type, value] = [head.trim().toLowerCase(), rest.join(":").trim()];
  if (type === "never") return null;
  if (type === "response_contains") return value ? { contains: value } : undefined;
  if (type === "response_sentiment") {
    const sentiment = (["positive", "negative", "neutral"] as const).find((each) => each === value.toLowerCase());
    if (!sentiment) warn(`"${value}" is not positive, negative or neutral, so its follow-up is never asked.`);
    return sentiment ? { sentiment } : null;
  }
  if (type !== "always" && type !== "")
    warn(`The condition "${written}" is unknown, so its follow-up is always asked.`);
  return undefined;
}

function followUpsOf(followUps: FollowUp[], { template, warn }: ItemOptions) {
  return followUps.flatMap((given, index) =>
    within(["follow_ups", index], () => {
      const { text, condition } = typeof given === "string" ? { text: given, condition: null } : given;
      const test = conditionOf(condition ?? "", warn);
      return test === null ? [] : [{ text: template(text), ...(test && { if: test }) }];
    }),
  );
}

/** One of synthpanel's questions as an ordinary item. */
export function toItem(given: string | Question, id: string, options: ItemOptions): ItemSpec {
  const { text, follow_ups, response_schema, extraction_schema }: Question =
    typeof given === "string" ? { text: given } : given;
  const keys = within(["response_schema"], () =>
    typeOf(response_schema ?? options.schema ?? { type: "text" }, options.warn),
  );
  const extract = extraction_schema
    ? within(["extraction_schema"], () => schemaNamed(extraction_schema, questionSchemas))
    : options.extract;
  const followUps = followUpsOf(follow_ups ?? [], options);
  return {
    id,
    text: within(["text"], () => options.template(text)),
    ...keys,
    ...(keys.type === "open" && extract && { extract }),
    ...(followUps.length > 0 && { follow_ups: followUps }),
  };
}
