/** `2024-11-05`, with the time of day unless it is midnight. */
export function dateText(milliseconds: number): string | null {
  const date = new Date(Math.round(milliseconds));
  return Number.isNaN(date.getTime()) ? null : date.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}
