import type { JsonSchema, Parsed, Simulator } from "@sondage/core";
import type { z } from "zod";
import type { Menu } from "../parse/menu.ts";
import type { Say } from "../prompts.ts";
import type { Answer } from "../response.ts";
import type { Condition } from "../spec/condition.ts";
import type { AnyItem, ItemBase, OptionSpec } from "../spec/item.ts";

/** What an answer is like. Logic, elicitation and charts go by this, and never by the type's name. */
export type Shape = "single" | "multiple" | "ranking" | "allocation" | "number" | "text" | "object";

/** An item as one persona sees it. */
export interface View<S = AnyItem> {
  item: S;
  /** The question, with everything piped in. */
  text: string;
  /** The options as shown. It has no entries if the item has no options. */
  menu: Menu;
  say: Say;
}

export interface Task {
  /** Says how to reply. It must be enough for a model that ignores the schema. */
  instruction: string;
  /** The JSON Schema of the answer; absent for prose, which then reaches `parse` untouched. */
  schema?: JsonSchema;
  max_tokens: number;
}

/** One number that a summary reports for an item. */
export interface Measure {
  quantity: string;
  level: string | null;
  /** Appended to the item's id in the estimate's `term`. */
  part?: string;
  /** A share lies between 0 and 1 and gets Wilson's interval; a mean gets a t interval. */
  kind: "share" | "mean";
  /** What one valid answer contributes; `null` leaves it out. */
  of(answer: Answer): number | null;
}

/** All that there is to a type of item. `registerItemType` adds one. */
export interface ItemType<S extends ItemBase = AnyItem> {
  /** From `itemSchemaOf`. */
  schema: z.ZodObject & z.ZodType<S>;
  shape: Shape;
  /** Throws an `InputError`, with a path within the item, for what the schema cannot see. */
  check?(item: S): void;
  /** The options as declared, if they are not simply `item.options`. */
  options?(item: S): OptionSpec[];
  /** If the options form a scale, the score of its lowest point. */
  scaleStart?(item: S): number | undefined;
  task(view: View<S>): Task;
  /** `given` is the JSON value that the model gave, or else its reply as text. */
  parse(given: unknown, view: View<S>): Parsed<Answer>;
  /** A plausible value for `parse`, for the demo model. Without this it fills the schema. */
  simulate?(simulator: Simulator, view: View<S>): unknown;
  /** `labels` are the declared options, and then any others that were answered. */
  measures(item: S, labels: string[]): Measure[];
}

/** A type that stands for several items which are asked together, as a matrix does. */
export interface GroupType<S extends ItemBase = AnyItem> {
  schema: z.ZodObject & z.ZodType<S>;
  check?(item: S): void;
  parts(item: S): Part[];
}

export interface Part {
  /** Reported as `GROUP.id`. */
  id: string;
  text: string;
  show_if?: Condition;
  /** The part's type, and that type's own keys. */
  item: { type: string } & Record<string, unknown>;
}

/** The schema of an object in which every key is required, as providers' strict modes demand. */
export function objectSchema(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

export const meanScore: Measure = { quantity: "mean", level: null, kind: "mean", of: (answer) => answer.score };
