import { authorOf, type SourceText } from "./source-text.ts";
import { hasUnspacedScript } from "./text/words.ts";

/** Words that someone is said to have written. */
export interface Claim {
  text: string;
  /** Where they are said to stand. That text is searched first. */
  text_id?: string;
}

export interface Quotation {
  /** Copied from the source, never from the claim. */
  text: string;
  text_id: string;
  persona_id: string;
}

const LONGEST_QUOTATION = 2000;
const WORD_PART = /[\p{L}\p{M}\p{N}]/u;
/** A word's edge is not inside `can't` or `1,500`, where cutting would change the meaning. */
const JOINED = /^(?:[\p{L}\p{M}\p{N}]{2}|\p{L}['’]t|\d[.,]\d)/u;
const WRAPPING = new Set(` \n\t"'“”‘’«».…,;:!?。`);

function unwrapped(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && WRAPPING.has(text[start]!)) start++;
  while (end > start && WRAPPING.has(text[end - 1]!)) end--;
  return text.slice(start, end);
}

function patternFor(text: string): RegExp {
  const forms = [...new Set([text, text.normalize("NFC"), text.normalize("NFD")])].map((form) =>
    form
      .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
      .replace(/["'“”‘’]/g, `["'“”‘’]`)
      .replace(/\s+/g, "\\s+"),
  );
  return new RegExp(forms.join("|"), "gi");
}

function cutsWord(text: string, at: number): boolean {
  if (at === 0 || hasUnspacedScript(text.slice(at - 1, at + 1))) return false;
  return JOINED.test(text.slice(at - 1, at + 2)) || (at > 1 && /^\d[.,]\d/.test(text.slice(at - 2, at + 1)));
}

function spanIn(text: string, pattern: RegExp): string | undefined {
  for (const { 0: span, index } of text.matchAll(pattern)) {
    const end = index + span.length;
    if (cutsWord(text, index) || cutsWord(text, end)) continue;
    return span + (/^[.!?。]/.exec(text.slice(end))?.[0] ?? "");
  }
  return undefined;
}

function locate(claim: Claim, candidates: readonly SourceText[]): Quotation | undefined {
  const wanted = unwrapped(claim.text);
  if (!WORD_PART.test(wanted) || wanted.length > LONGEST_QUOTATION) return undefined;
  const pattern = patternFor(wanted);
  const cited = candidates.filter((source) => source.id === claim.text_id);
  for (const source of [...cited, ...candidates]) {
    const text = spanIn(source.text, pattern);
    if (text !== undefined) return { text, text_id: source.id, persona_id: authorOf(source) };
  }
  return undefined;
}

/**
 * Keeps the claims that stand in one of the texts, unbroken and word for word. Only letter case, spacing and the style
 * of quotation marks may differ. Words cited from the wrong text are credited to the one that holds them.
 */
export function checkQuotations(
  claims: readonly Claim[],
  texts: readonly SourceText[],
): { quotations: Quotation[]; dropped: Claim[] } {
  const quotations: Quotation[] = [];
  const dropped: Claim[] = [];
  for (const claim of claims) {
    const found = locate(claim, texts);
    if (found) quotations.push(found);
    else dropped.push(claim);
  }
  return { quotations, dropped };
}
