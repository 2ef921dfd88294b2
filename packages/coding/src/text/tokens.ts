/** A cautious guess at a text's tokens, for fitting a context window: 3 ASCII characters, or 1 other, to a token. */
export function tokensIn(text: string): number {
  let thirds = 0;
  for (let i = 0; i < text.length; i++) thirds += text.charCodeAt(i) < 128 ? 1 : 3;
  return Math.ceil(thirds / 3);
}

/** The start of a text, up to that many tokens, ending between words where it can. */
export function firstTokens(text: string, tokens: number): string {
  if (text.length <= tokens) return text;
  let end = 0;
  let thirds = 0;
  for (const character of text) {
    thirds += character.charCodeAt(0) < 128 ? 1 : 3 * character.length;
    if (thirds > tokens * 3 && end > 0) {
      const space = text.lastIndexOf(" ", end);
      return text.slice(0, space > end / 2 ? space : end);
    }
    end += character.length;
  }
  return text;
}

/** A text in consecutive pieces of at most that many tokens. */
export function tokenPieces(text: string, tokens: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length; start += pieces.at(-1)!.length) {
    pieces.push(firstTokens(text.slice(start), tokens));
  }
  return pieces;
}
