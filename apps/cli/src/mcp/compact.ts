import { z } from "zod";

/** About 12,000 tokens. */
const MAX_CHARACTERS = 48_000;
const LONGEST_TEXT = 2000;

export const pageKeys = {
  offset: z.int().min(0).default(0).describe("How many entries to skip."),
  limit: z.int().positive().default(100).describe("The most entries to return."),
};

export const pageOf = <T>(list: T[], { offset, limit }: { offset: number; limit: number }): T[] =>
  list.slice(offset, offset + limit);

/** The lists that grow with a study, and that a client can page through. */
const isBulk = (key: string, list: unknown[]): boolean =>
  ["estimates", "rows", "runs", "requests"].includes(key) || "persona" in Object(list[0]);

function shortened(result: object, most: number, everything: boolean) {
  const lists: Record<string, string> = {};
  const json = JSON.stringify(result, (key, value) => {
    if (everything && typeof value === "string" && value.length > LONGEST_TEXT)
      return `${value.slice(0, LONGEST_TEXT)}…`;
    if (!Array.isArray(value) || value.length <= most || key === "warnings" || key === "quotations") return value;
    if (!everything && !isBulk(key, value)) return value;
    lists[key] = `the first ${most} of ${value.length}`;
    return value.slice(0, most);
  });
  return { json, lists };
}

/** The result, with its long lists cut until it suits an agent's context. `truncated` then says what is missing. */
export function compact(result: object, rest: string): object {
  let fitted = { json: JSON.stringify(result), lists: {} };
  if (fitted.json.length <= MAX_CHARACTERS) return result;
  for (const everything of [false, true]) {
    for (let most = 200; most >= 1 && fitted.json.length > MAX_CHARACTERS; most = Math.floor(most * 0.7)) {
      fitted = shortened(result, most, everything);
    }
  }
  return { truncated: { lists: fitted.lists, rest }, ...JSON.parse(fitted.json) };
}
