import { fold } from "@sondage/core";
import type { Entry } from "./menu.ts";
import { type Token, wordsOf } from "./tokens.ts";

/** Tokens `start` up to `end` spell a label. `entry` is `null` if they could be read in more than one way. */
export interface Mention {
  entry: Entry | null;
  start: number;
  end: number;
}

export interface LabelIndex {
  /** The entry whose label or code is the whole text, apart from case and spacing. */
  exact(text: string): Entry | undefined;
  byCode(token: string): Entry | undefined;
  /** The labels in a reply, from left to right. Where one holds another, the longer counts. */
  mentions(tokens: Token[]): Mention[];
}

export function labelIndex(entries: Entry[]): LabelIndex {
  const codes = new Map(entries.map((entry) => [entry.code.toLowerCase(), entry]));
  // Most replies are a bare code, so the labels are only indexed when one is not.
  let labels: Map<string, Entry> | undefined;
  let spellings: { entry: Entry; words: string[] }[] | undefined;

  function spelledAt(tokens: Token[], start: number) {
    spellings ??= entries.flatMap(spellingsOf).sort((a, b) => b.words.length - a.words.length);
    return spellings.filter(({ words }) => words.every((word, i) => tokens[start + i]?.text === word));
  }

  function mentionAt(tokens: Token[], start: number): Mention | undefined {
    const [longest, ...others] = spelledAt(tokens, start);
    if (!longest) return undefined;
    const end = start + longest.words.length;
    const rivals = others.some(({ entry, words }) => {
      const cut = start + words.length;
      if (cut === end) return entry !== longest.entry;
      // "Rail, regional" beside "Rail" and "Regional".
      return tokens[cut]!.before !== "" && spelledAt(tokens, cut).some((rest) => rest.entry !== longest.entry);
    });
    // "Not, likely" does not say "Not likely".
    const broken =
      tokens.slice(start + 1, end).some((token) => token.before !== "") && !PUNCTUATED.test(longest.entry.text);
    return { entry: rivals || broken ? null : longest.entry, start, end };
  }

  return {
    byCode: (token) => codes.get(token),
    exact(text) {
      const code = codes.get(text.trim().toLowerCase());
      if (code) return code;
      labels ??= new Map(entries.map((entry) => [fold(entry.text), entry]));
      return labels.get(fold(text));
    },
    mentions(tokens) {
      const found: Mention[] = [];
      for (let start = 0; start < tokens.length; ) {
        const mention = mentionAt(tokens, start);
        if (mention) found.push(mention);
        start = mention?.end ?? start + 1;
      }
      return found;
    },
  };
}

const PUNCTUATED = /^-?\d|[\p{P}\n]/u;

/** "1 Strongly disagree" is also named by its words alone, and "Other (please specify)" without its aside. */
function spellingsOf(entry: Entry): { entry: Entry; words: string[] }[] {
  const words = wordsOf(entry.text);
  const spellings = [words];
  if (entry.option.score !== null && /^-?\d+$/.test(words[0] ?? "")) spellings.push(words.slice(1));
  if (entry.option.specify) spellings.push(wordsOf(entry.text.split(/[(,:]/)[0]!));
  return spellings.filter((each) => each.length > 0).map((each) => ({ entry, words: each }));
}
