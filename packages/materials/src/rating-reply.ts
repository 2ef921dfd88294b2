import { jsonIn, type Parsed, parseNumber, range } from "@sondage/core";
import type { Scale } from "./rubric.ts";

export const questionKeys = (count: number): string[] => range(count).map((i) => `q${i + 1}`);

/** A lone number after `q1:`. A range, a list or a second figure such as `4-5` or `4 or 5` is no rating. */
const PLAIN_ANSWER = /\b(q\d+)["*]{0,2} ?[:=][ *"]{0,4}(-?\d+(?:\.\d+)?)(?![.,]?\d| ?(?:[-–]|to|or) ?\d)/gi;

function answersIn(reply: string, count: number): Map<string, unknown> {
  const json = jsonIn(reply);
  const entries: [string, unknown][] =
    typeof json === "object" && json !== null && !Array.isArray(json)
      ? Object.entries(json)
      : [...reply.matchAll(PLAIN_ANSWER)].map((match) => [match[1]!, match[2]]);
  if (entries.length === 0 && count === 1) entries.push(["q1", reply.trim().replace(/\.$/, "")]);
  const answers = new Map<string, unknown>();
  for (const [typed, answer] of entries) {
    const key = typed.toLowerCase();
    answers.set(key, answers.has(key) && answers.get(key) !== answer ? null : answer);
  }
  return answers;
}

/** A rating for each question, from JSON or from plain lines such as `q1: 5`. */
export function parseRatings(reply: string, count: number, [low, high]: Scale): Parsed<number[]> {
  const answers = answersIn(reply, count);
  const keys = questionKeys(count);
  const typed = keys.map((key) => answers.get(key));
  const value = typed.map((each) => (typeof each === "object" ? undefined : parseNumber(String(each))) ?? Number.NaN);
  const unusable = keys.filter((_, i) => !(value[i]! >= low && value[i]! <= high));
  if (unusable.length === 0) return { value };
  return { problem: `Reply with JSON that gives one whole number from ${low} to ${high} for ${unusable.join(", ")}.` };
}
