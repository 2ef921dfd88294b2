import { fold, jsonIn, type Parsed, type Reply } from "@sondage/core";
import { z } from "zod";
import { MODERATOR } from "../transcript.ts";

const PASS = /^[\s*"'([]*pass[\s*"')\].!]*$/i;

/**
 * What was said, less the speaker's own label; `null` for silence. Nothing else is ever trimmed from speech. A reply
 * that opens with the label of one of the `others` is not this speaker's.
 */
export function parseSpeech(
  text: string,
  reply: Reply,
  speaker = MODERATOR,
  others: string[] = [],
): Parsed<string | null> {
  if (reply.finish === "length") return { problem: "Say it in at most three short sentences." };
  const label = /^\*{0,2}([^:*\n]{1,80})\*{0,2}:\*{0,2}/.exec(text.trim());
  if (label && others.map(fold).includes(fold(label[1]!)))
    return { problem: `You are ${speaker}. Answer as yourself.` };
  const said = text
    .trim()
    .slice(label && fold(label[1]!) === fold(speaker) ? label[0].length : 0)
    .trim();
  if (said === "") return { problem: "Write what you say aloud." };
  return { value: PASS.test(said.split("\n", 1)[0]!) ? null : said };
}

const NUMBER = String.raw`-?\d{1,3}(?:[.,]\d{1,2})?`;
const RANGE = /\b\d{1,2}(?: ?\([^()]{0,40}\))? ?(?:-|–|to) ?\d{1,2}\b/g;
const RATED = new RegExp(String.raw`(?<![\d.,])(${NUMBER}) ?(?:/|out of) ?(\d+)`, "i");
const FIRST = new RegExp(String.raw`(?<![\p{L}\d.,])${NUMBER}(?!\d)`, "u");

const ratingReply = z.object({ rating: z.number() });

/** A rating on a scale: the numerator of `8/10`, or else the first number that is not the scale said back. */
export function parseRating(text: string, low: number, high: number): Parsed<number> {
  const plain = text.replace(RANGE, (span) => (isScale(span, low, high) ? "" : span));
  const rated = RATED.exec(plain);
  const written = rated ? (Number(rated[2]) === high ? rated[1] : undefined) : FIRST.exec(plain)?.[0];
  const value = ratingReply.safeParse(jsonIn(text)).data?.rating ?? Number(written?.replace(",", "."));
  return value >= low && value <= high ? { value } : { problem: `Reply with only a number from ${low} to ${high}.` };
}

function isScale(span: string, low: number, high: number): boolean {
  const ends = span.match(/\d+/g)!.map(Number);
  return ends[0] === low && ends.at(-1) === high;
}
