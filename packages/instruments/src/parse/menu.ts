import type { JsonSchema } from "@sondage/core";
import { type LabelIndex, labelIndex } from "./label-index.ts";

export interface Option {
  /** As declared: what the results call it. */
  label: string;
  /** Its score, if it is a point of a scale. */
  score: number | null;
  pinned: boolean;
  exclusive: boolean;
  specify: boolean;
}

/** An option that has nothing but its label. */
export const plainOption = (label: string): Option => ({
  label,
  score: null,
  pinned: false,
  exclusive: false,
  specify: false,
});

/** An option with whatever was piped into it. */
export interface Offer {
  option: Option;
  text: string;
}

export interface Entry extends Offer {
  /** What a model replies to pick it. */
  code: string;
  /** The code as the schema types it. */
  value: string | number;
}

/** The options as one persona sees them. */
export interface Menu {
  /** In the order shown. */
  entries: Entry[];
  /** The same entries, in declared order. */
  declared: Entry[];
  ordered: boolean;
  /** The lines of the prompt that list them. */
  listing: string;
  /** "letter", "number" or "code". */
  codeName: string;
  /**
   * Allows any one code. Codes name places, not options, so the schema is the same in every order and cannot favour
   * an option by listing it first.
   */
  codeSchema: JsonSchema;
  index: LabelIndex;
}

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** A letter that stands as a name ("Plan B", "A"), and not as a word ("A lot", "I don't"). */
const LONE_LETTER = /(?<![\p{L}\p{N}'’])(?![ai] \p{L})[a-z](?![\p{L}\p{N}'’])/iu;
const NUMBERED = /^(0|-?[1-9]\d{0,5})(?:$|[\s.:)=]\D*$)/;

/** The number that a label such as "1 Strongly disagree" or "2" carries. */
export const ownNumber = (label: string): number | undefined => {
  const match = NUMBERED.exec(label);
  return match ? Number(match[1]) : undefined;
};

type Coding = Pick<Menu, "codeName" | "codeSchema"> & { values: (string | number)[]; inLabels?: boolean };

/** Labels that are numbered without a gap need no other code. */
function ownCoding(texts: string[]): Coding | undefined {
  const values = texts.map(ownNumber).filter((number) => number !== undefined);
  const [minimum, maximum] = [Math.min(...values), Math.max(...values)];
  if (new Set(values).size < texts.length || maximum - minimum !== texts.length - 1) return undefined;
  return { values, inLabels: true, codeName: "number", codeSchema: { type: "integer", minimum, maximum } };
}

/**
 * Picks codes that no reply can confuse with a label. A scale prefers letters, since a model may take "5" for the top
 * of the scale even when it was shown reversed.
 */
function codingFor(texts: string[], ordered: boolean, oneToken: boolean): Coding {
  const places = (codeName: string, code: (place: number) => string | number): Coding => {
    const values = texts.map((_, place) => code(place));
    return { values, codeName, codeSchema: { type: codeName === "number" ? "integer" : "string", enum: values } };
  };
  const own = ownCoding(texts);
  if (own && (!oneToken || own.values.every((value) => String(value).length === 1))) return own;
  const letters = texts.length <= LETTERS.length && !texts.some((text) => LONE_LETTER.test(text));
  const numbers = !texts.some((text) => /\d/.test(text)) && (!oneToken || texts.length < 10);
  if (letters && (ordered || !numbers)) return places("letter", (place) => LETTERS[place]!);
  return numbers ? places("number", (place) => place + 1) : places("code", (place) => `opt${place + 1}`);
}

/** `order` lists the offers' indices as they are shown. `oneToken` asks for codes that are one token long. */
export function menuOf(offers: Offer[], order: number[], ordered: boolean, oneToken = false): Menu {
  const shown = order.map((index) => offers[index]!);
  const texts = shown.map((offer) => offer.text);
  const { values, inLabels, codeName, codeSchema } = codingFor(texts, ordered, oneToken);
  const entries = shown.map((offer, place) => ({ code: String(values[place]), value: values[place]!, ...offer }));
  const declared = [...entries];
  for (const [place, index] of order.entries()) declared[index] = entries[place]!;
  const listing = entries.map((entry) => (inLabels ? entry.text : `${entry.code}. ${entry.text}`)).join("\n");
  return { entries, declared, ordered, listing, codeName, codeSchema, index: labelIndex(entries) };
}
