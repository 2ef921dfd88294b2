import type { JsonSchema, Parsed } from "@sondage/core";
import { objectSchema } from "../items/item-type.ts";
import { isRecord } from "./given.ts";
import type { Entry, Menu } from "./menu.ts";
import { readNumber } from "./number.ts";
import { readOne } from "./options.ts";

/** A number for each code. */
export const amountsSchema = (menu: Menu): JsonSchema =>
  objectSchema(Object.fromEntries(menu.entries.map((entry) => [entry.code, { type: "number" }])));

/** "Bus: 30", one to a line or separated by commas or semicolons. */
function pairsIn(text: string): [string, unknown][] {
  const lines = text.split(/\n|(?<=[\d%])[,;] /).filter((line) => line.trim() !== "" && !line.trim().endsWith(":"));
  return lines.map((line) => {
    const cut = Math.max(line.lastIndexOf(":"), line.lastIndexOf("="));
    return [line.slice(0, Math.max(0, cut)), line.slice(cut + 1)];
  });
}

/** The amount that a reply gives each option, in declared order. One that it leaves out gets 0. */
export function readAmounts(given: unknown, menu: Menu): Parsed<number[]> {
  const example = `{"${menu.entries[0]!.code}": …}`;
  const problem = { problem: `Give each ${menu.codeName} one number of 0 or more, as JSON: ${example}` };
  const pairs = isRecord(given) ? Object.entries(given) : typeof given === "string" ? pairsIn(given) : [];
  const amounts = new Map<Entry, number>();
  for (const [name, value] of pairs) {
    const entry = readOne(name, menu);
    const amount = readNumber(value, "points");
    if (!("value" in entry) || amounts.has(entry.value) || amount === undefined || amount < 0) return problem;
    amounts.set(entry.value, amount);
  }
  return amounts.size === 0 ? problem : { value: menu.declared.map((entry) => amounts.get(entry) ?? 0) };
}
