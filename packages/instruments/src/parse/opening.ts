/** Where the first sentence or line ends. The point of "2. Bike" and of "B. Agree" ends none. */
const END = /(?<!^[\W_]*\w{1,2})[.!](?=\s)|\n/;

/** A reply's first sentence or line, and what follows it; `undefined` if that has no end. */
export function openingOf(text: string): { opening: string; rest: string } | undefined {
  const trimmed = text.trimStart();
  const end = trimmed.slice(0, 400).search(END);
  return end < 0 ? undefined : { opening: trimmed.slice(0, end), rest: trimmed.slice(end + 1) };
}

/** "7/10" and "7 out of 10" say 7, where 10 is the top of the scale. */
export const withoutTop = (given: unknown, top: number | undefined): unknown =>
  typeof given === "string" && top !== undefined
    ? given.replace(new RegExp(`(?<=\\d) ?(/|out of) ?${top}(?!\\d|[.,]\\d)`), "")
    : given;

/** JSON that was cut off, closed after its last whole member; `undefined` if it has none. */
export function wholeMembers(text: string): string | undefined {
  const start = text.indexOf("{");
  const member = /\s*"[^"]*"\s*:\s*("(?:[^"\\]|\\.)*"|\[[^[\]]*\]|\{[^{}]*\}|[-\w.]+(?=[\s,]))\s*,?/gy;
  const members = start < 0 ? [] : [...text.slice(start + 1).matchAll(member)];
  return members.length > 0 ? `{${members.map(([each]) => each.replace(/,$/, "")).join()}}` : undefined;
}
