const END = /[.!?…؟।]+["'”’»)\]]*$/u;
const WIDE_END = /(?<=[。！？][」』”）]?)(?![。！？」』”）])/u;
const TITLE_OR_INITIAL = /^["'“‘(]?(?:Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Rev|St|Mt|vs|cf|e\.g|i\.e|[A-HJ-Z])\.$/;
const DOTTED = /^(?:\p{L}\.){2,}$/u;
/** After `U.S.` or `p.m.`, only a word that usually opens a sentence shows that one has ended. */
const OPENER = /^(?:The|A|An|It|This|That|These|I|We|You|He|She|They|But|And|There|In)$/;
const LIST_NUMBER = /^\d{1,3}\.$/;

function endsSentence(token: string, next: string, first: boolean): boolean {
  if (!END.test(token.slice(-8)) || TITLE_OR_INITIAL.test(token)) return false;
  if (first && LIST_NUMBER.test(token)) return false;
  if (DOTTED.test(token)) return OPENER.test(next);
  return !/^\p{Ll}/u.test(next) || !/(?:etc\.|approx\.|Inc\.|\.\.|…|["'”’»)])$/.test(token);
}

function paragraphSentences(paragraph: string): string[] {
  const tokens = [...paragraph.matchAll(/\S+/g)];
  const found: string[] = [];
  let first = 0;
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (next && !endsSentence(token[0], next[0], index === first)) continue;
    found.push(paragraph.slice(tokens[first]!.index, token.index + token[0].length));
    first = index + 1;
  }
  return found;
}

/** The sentences as written. A blank line or a list item starts one; a title, an initial or a wrapped line does not. */
export function sentences(text: string): string[] {
  return text
    .split(/\n[^\S\n]*(?:\n|(?=[-*•] |\d{1,3}[.)] ))/)
    .flatMap((paragraph) => paragraph.split(WIDE_END))
    .flatMap(paragraphSentences)
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}
