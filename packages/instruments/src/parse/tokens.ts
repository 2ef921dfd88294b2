/** A word, a number or a symbol that can tell two labels apart. */
export interface Token {
  text: string;
  /** The punctuation since the token before, without spaces, quotes or emphasis; a dash counts only if spaced. */
  before: string;
}

const TOKEN =
  /(?:(?<![\p{L}\p{N}])-)?\d+(?:[.,]\d{3}(?!\d)|\.\d+)*(?![\p{L}\p{N}])|[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?|[\p{S}%#&]/gu;

/** One spelling for what can be typed in several ways. */
function plainOf(text: string): string {
  return (
    text
      // Normalising would make 102 of "10²".
      .replace(/(?<=\d)[⁰¹²³⁴-⁹]/g, "^")
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[’‘]/g, "'")
      .replace(/(?<=\S)—(?=\S)/g, " - ")
      .replace(/[\p{Pd}−]/gu, "-")
      .replace(/`|(?<=-)\*+/g, "")
      .replace(/\[ \]/g, "☐")
      .replace(/(?<![\d.\p{L})*])\.(?=\d)/gu, "0.")
      .replace(/(?<!\d ?|\p{L})-(\p{Sc})(?=\d)/gu, "$1-")
  );
}

/** The last token is empty, and carries the closing punctuation. */
export function tokensOf(text: string): Token[] {
  const plain = plainOf(text);
  const tokens: Token[] = [];
  let end = 0;
  const gapTo = (start: number) =>
    plain
      .slice(end, start)
      .replace(/^-$/, "")
      .replace(/[ \t\r*_"'“”]/g, "");
  for (const match of plain.matchAll(TOKEN)) {
    tokens.push({ text: match[0], before: gapTo(match.index) });
    end = match.index + match[0].length;
  }
  return [...tokens, { text: "", before: gapTo(plain.length) }];
}

export const wordsOf = (text: string): string[] =>
  tokensOf(text)
    .slice(0, -1)
    .map((token) => token.text);

export const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Words that can stand around an answer without changing it. */
export const FILLERS = wordSet(`
  i i'd i'm i'll i've am is are be it it's that that's this the a an my me to with for on as of so then well ok okay
  would will say choose chose pick picked select selected go going think believe feel prefer vote guess give rate
  answer answers response choice choices option options letter letters number numbers code final statement
  personally honestly overall
`);

export const NEGATIONS = wordSet(`
  not no never neither nor none don't doesn't didn't wouldn't won't can't cannot isn't aren't shouldn't
`);

/** Words that change the meaning of a label beside them. */
export const MODIFIERS = wordSet(`
  ${[...NEGATIONS].join(" ")} hardly
  except without against instead rather than less least more most very quite somewhat slightly strongly extremely
  completely totally partly partially fairly mostly moderately really at all way maybe perhaps but or
`);

/** Words with which an explanation takes an answer back, or adds a second. */
export const HEDGES = wordSet(`
  actually wait second correction change mean instead rather or also maybe perhaps possibly probably sometimes between
`);
