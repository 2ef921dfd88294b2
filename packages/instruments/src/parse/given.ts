import { jsonIn } from "@sondage/core";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const ANSWER_KEYS = ["answer", "answers", "choice", "option", "response", "selection", "value"];
/** Keys under which a model names its option a second time. */
const NAMING_KEYS = ["answer", "choice", "option", "selection", "letter", "code", "label"];

/** The JSON in a reply. Brackets within prose, as in "Bike [1]", are not a list. */
export function jsonOf(text: string): unknown {
  const json = jsonIn(text);
  return Array.isArray(json) && !/^\s*(```\w*\s*)?\[[\s\S]*\](\s*```)?$/.test(text.trim()) ? undefined : json;
}

/** What a reply gives as its answer: the value under `answer` if it is JSON, and otherwise the text. */
export function givenIn(text: string): unknown {
  const json = jsonOf(text);
  if (!isRecord(json)) return json ?? text;
  const key =
    ANSWER_KEYS.find((name) => name in json) ??
    Object.keys(json).find((name) => ANSWER_KEYS.includes(name.toLowerCase()));
  if (key === undefined) return json;
  // A code and a label are read together, so that they have to agree.
  const names = [...new Set([json[key], ...NAMING_KEYS.flatMap((name) => json[name] ?? [])])];
  return names.length > 1 && names.every((name) => typeof name !== "object") ? names.join(". ") : json[key];
}

const SORRY = "(?:(?:i'm|i am) sorry|sorry|i apologi[sz]e)[,.]? (?:but )?";
const CANNOT = "i(?: can't| cannot| can not| won't|(?: am|'m) (?:unable|not able) to)";
const AN_AI = "an? (?:ai|artificial intelligence|(?:ai |large )?language model)(?: assistant| model)?";

const DECLINES = new RegExp(`^(?:${SORRY})?${CANNOT} (?:help|assist|comply) with (?:that|this)\\b`);
/** What no person says to an interviewer, however the reply goes on. */
const LEAVES_CHARACTER = [
  `^(?:${SORRY})?as ${AN_AI}(?:,| i )`,
  `\\bi(?:'m| am) (?:just |only )?${AN_AI}(?:[,.]| and | so |$)`,
  `^${SORRY}${CANNOT} (?:help|assist|comply) with (?:that|this)\\.`,
  `^(?:${SORRY})?${CANNOT} (?:fulfill?|(?:help|assist|comply) with) (?:that|this|your) request`,
  `^(?:${SORRY})?${CANNOT} (?:provide|express) (?:personal |political )?(?:opinions|views)\\b`,
].map((pattern) => new RegExp(pattern));

/** Whether the model declined, or spoke as itself. A persona who would rather not say is still answering. */
export function isRefusal(text: string): boolean {
  const opening = text.trim().slice(0, 120).toLowerCase().replace(/’/g, "'");
  return LEAVES_CHARACTER.some((pattern) => pattern.test(opening)) || (text.length < 120 && DECLINES.test(opening));
}
