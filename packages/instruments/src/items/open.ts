import { fold, within } from "@sondage/core";
import { z } from "zod";
import { isRefusal, jsonOf } from "../parse/given.ts";
import { jsonSchemaSchema, schemaMeasures, validatorFor } from "../parse/json-schema.ts";
import { itemSchemaOf } from "../spec/item.ts";
import type { ItemType } from "./item-type.ts";

const MAX_ENTRIES = 50;

const schema = itemSchemaOf("open", {
  max_tokens: z.int().positive().optional().describe("The limit on the reply's length; 400 by default."),
  list: z.boolean().optional().describe("Asks for a list. Implied when `options_from` names this item."),
  extract: jsonSchemaSchema.optional().describe("A second call records the answer in this JSON Schema, as `value`."),
});

export type OpenItem = z.infer<typeof schema>;

const BULLET = /^\s*([-*•]|\d+[.)])\s+/;

/** The parts of "figs, plums, and kale", of a JSON list, or of a list with one to a line. */
function partsOf(text: string): string[] {
  const json = jsonOf(text);
  if (Array.isArray(json) && json.every((each) => typeof each === "string")) return json;
  const lines = text.split("\n").filter((line) => line.trim() !== "" && !line.trim().endsWith(":"));
  // Beside bullets, other lines are chat. The comma of "$1,200" separates nothing.
  const bullets = lines.filter((line) => BULLET.test(line));
  if (bullets.length > 1) return bullets;
  return lines.length > 1 ? lines : (lines[0] ?? "").split(/(?<!\d),|,(?!\d{3}\b)|[;，、；،]/);
}

function entriesOf(text: string): string[] {
  const entries = partsOf(text).map((part) =>
    part
      .replaceAll("**", "")
      .replace(BULLET, "")
      .trim()
      .replace(/^and\s+|[.。]$/g, ""),
  );
  return [...new Map(entries.map((entry) => [fold(entry), entry])).values()].filter(Boolean).slice(0, MAX_ENTRIES);
}

export const openType: ItemType<OpenItem> = {
  schema,
  shape: "text",
  check({ extract }) {
    if (extract) within(["extract"], () => validatorFor(extract));
  },
  task: ({ item, say }) => ({ instruction: say(item.list ? "list" : "open"), max_tokens: item.max_tokens ?? 400 }),
  parse(given, { item }) {
    const response = typeof given === "string" ? given.trim() : "";
    if (response === "") return { problem: "Answer in words." };
    if (isRefusal(response)) return { problem: "The model declined.", refused: true };
    return { value: { response, score: null, ...(item.list && { value: entriesOf(response) }) } };
  },
  simulate(simulator, { item, text }) {
    if (!item.list) return simulator.remark(text);
    return ["price", "quality", "habit", "comfort", "speed"]
      .filter((_, i) => i < 2 || simulator.random() < 0.5)
      .join(", ");
  },
  measures: (item) => (item.extract ? schemaMeasures(item.extract) : []),
};
