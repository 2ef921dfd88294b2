/** A share, or a gap between shares, in whole percentage points where that loses little. */
export function points(share: number): string {
  const value = Math.abs(share) * 100;
  return `${share < 0 && value >= 0.05 ? "−" : ""}${value.toFixed(value < 9.95 ? 1 : 0)}`;
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
