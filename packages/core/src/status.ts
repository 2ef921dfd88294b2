import type { Parked } from "./parked.ts";

/** `skipped` was left out by logic; `failed` and `pending` (not reached) are asked again by the next run. */
export const statuses = ["valid", "invalid", "refused", "failed", "skipped", "pending"] as const;

export type Status = (typeof statuses)[number];

export type Counts = Record<Status, number>;

export function countStatuses(rows: Iterable<{ status: Status }>): Counts {
  const counts: Counts = { valid: 0, invalid: 0, refused: 0, failed: 0, skipped: 0, pending: 0 };
  for (const row of rows) counts[row.status]++;
  return counts;
}

/** The status of the row whose call was parked. */
export function parkedStatus(parked: Parked): "failed" | "pending" {
  return parked.reason === "failed" ? "failed" : "pending";
}
