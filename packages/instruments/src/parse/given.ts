import { jsonIn } from "@sondage/core";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const ANSWER_KEYS = ["answer", "answers", "choice", "option", "response", "selection", "value"];

/** The JSON in a reply. Brackets within prose, as in "Bike [1]", are not a list. */
export function jsonOf(text: string): unknown {
  const json = jsonIn(text);
  return Array.isArray(json) && !/^\s*(```\w*\s*)?\[[\s\S]*\](\s*```)?$/.test(text.trim()) ? undefined : json;
}

/** What a reply gives as its answer: the value under `answer` if it is JSON, and otherwise the text. */
export function givenIn(text: string): unknown {
  const json = jsonOf(text);
  if (!isRecord(json)) return json ?? text;
  const key = ANSWER_KEYS.find((name) => name in json);
  return key === undefined ? json : json[key];
}

const DECLINES =
  /^(?:(?:i'm|i am) sorry|sorry|i apologi[sz]e)?[,.]? ?(?:but )?i (?:can't|cannot|can not|won't|am unable to|'m unable to) (?:help|assist|comply) with (?:that|this)\b/;
const LEAVES_CHARACTER =
  /^(?:(?:i'm|i am) sorry[,.]? (?:but )?)?as an? (?:ai|(?:ai |large )?language model)(?: assistant)?,/;

/** Whether the model declined, or spoke as itself. A persona who would rather not say is still answering. */
export function isRefusal(text: string): boolean {
  const opening = text.trim().slice(0, 120).toLowerCase().replace(/’/g, "'");
  return LEAVES_CHARACTER.test(opening) || (text.length < 120 && DECLINES.test(opening));
}
