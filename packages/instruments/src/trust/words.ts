const MOST_LISTED = 5;

/** "a, b and c", or the first few "and 12 more". */
export function listed(names: readonly string[], type: Intl.ListFormatType = "conjunction"): string {
  const shown =
    names.length > MOST_LISTED ? [...names.slice(0, MOST_LISTED), `${names.length - MOST_LISTED} more`] : names;
  return new Intl.ListFormat("en-GB", { type }).format(shown);
}

/** A share, or a gap between shares, in whole percentage points where that loses little. */
export function points(share: number): string {
  const value = Math.abs(share) * 100;
  return `${share < 0 && value >= 0.05 ? "−" : ""}${value.toFixed(value < 9.95 ? 1 : 0)}`;
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${Math.round(count).toLocaleString("en-US")} ${Math.round(count) === 1 ? one : many}`;
