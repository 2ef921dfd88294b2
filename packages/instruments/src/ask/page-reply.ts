import { fold } from "@sondage/core";
import { givenIn, isRecord } from "../parse/given.ts";
import { wholeMembers } from "../parse/opening.ts";
import type { Posed } from "./pose.ts";

/** What a request with several questions calls the one at this place. */
export const keyOf = (index: number): string => `q${index + 1}`;

const KEY = /(?:^[^\w\n]{0,8}|[,;] ["*]{0,2})(q\d+)[^\w\n]{0,4}?[:.)=][ *]*/gim;

/** "q1: B", with all that follows up to the next key, or else lines such as "Congress: B". */
function pairsIn(text: string): [string, string][] {
  const [, ...pieces] = text.split(KEY);
  if (pieces.length > 0)
    return pieces.flatMap((key, i): [string, string][] => (i % 2 ? [] : [[key, pieces[i + 1]!.trim()]]));
  return [...text.matchAll(/^[-*• ]*([^:\n]+):[ *]*(.+)$/gm)].map((match) => [
    match[1]!.replaceAll("*", ""),
    match[2]!,
  ]);
}

/** What a reply gives for each question, under its key or its own words. Of a reply that was `cut`, the unfinished end is lost. */
export function answersIn(text: string, page: Posed[], cut: boolean): unknown[] {
  const whole = givenIn(text);
  const json = cut && !isRecord(whole) ? givenIn(wholeMembers(text) ?? "") : whole;
  const pairs = isRecord(json) ? Object.entries(json) : pairsIn(text).slice(0, cut ? -1 : undefined);
  const named = new Map<string, unknown>();
  for (const [key, value] of pairs) {
    const name = fold(key);
    // A question that is answered twice is read from both, which have to agree.
    named.set(name, named.has(name) ? `${named.get(name)}\n${value}` : value);
  }
  const texts = page.map(({ row, stem }) => fold(row ?? stem));
  // A model that counts from q0 has every answer under its neighbour's key.
  const isShifted = named.has("q0");
  return texts.map((own, index) => {
    const keyed = named.get(keyOf(index));
    if (keyed !== undefined) return isShifted || quotesAnother(keyed, own, texts) ? undefined : keyed;
    return texts.indexOf(own) === texts.lastIndexOf(own) ? named.get(own) : undefined;
  });
}

/** "q1: Trams: Agree", where Trams is q2. */
function quotesAnother(given: unknown, own: string, texts: string[]): boolean {
  const quoted =
    typeof given === "string" ? /^(.{1,300}?)(?::| [-–—] )/.exec(given.replaceAll("*", ""))?.[1] : undefined;
  return quoted !== undefined && fold(quoted) !== own && texts.includes(fold(quoted));
}
