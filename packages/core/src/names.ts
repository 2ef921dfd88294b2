import { distance } from "fastest-levenshtein";

const LISTED = 12;

/** The form in which two labels count as the same: composed, trimmed, single-spaced and lower case. */
export function fold(label: string): string {
  return label.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** The known name that a mistyped one most likely meant, if any is close. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(2, Math.floor(name.length / 3)) + 1;
  for (const candidate of known) {
    const gap = distance(fold(name), fold(candidate));
    // A name that has no letter in its place, as "1" beside "No", is no slip of the pen.
    if (gap < least && gap < Math.max(name.length, candidate.length)) [best, least] = [candidate, gap];
  }
  return best;
}

/** The remedy for an unknown name: the nearest known one, or else the list to choose from. */
export function suggest(name: string, known: Iterable<string>, listed = LISTED): string {
  const names = [...known];
  const guess = nearest(name, names);
  if (guess !== undefined) return `Did you mean "${guess}"?`;
  if (names.length === 0) return "There is none to choose from here.";
  const more = names.length > listed ? ` and ${names.length - listed} more` : "";
  return `Use one of: ${names.slice(0, listed).join(", ")}${more}.`;
}
