const PARKED = Symbol.for("sondage.parked");

/**
 * `failed`: it was sent, and a transport, rate, key or billing fault left it unanswered. Otherwise it was not sent,
 * because of the spending `cap` or the call `limit`, because it waits for a `batch`, because the run is `offline` or
 * has `stopped`, or because it needs an `earlier` call that is parked.
 */
export type ParkReason = "failed" | "cap" | "limit" | "batch" | "offline" | "stopped" | "earlier";

/** A call that cannot be answered now. Running the same function again asks it again. */
export class Parked extends Error {
  override readonly name = "Parked";
  readonly [PARKED] = true;

  constructor(
    readonly reason: ParkReason,
    message: string,
  ) {
    super(message);
  }
}

/** Recognises the error across duplicate installs of this package. */
export function isParked(error: unknown): error is Parked {
  return error instanceof Error && PARKED in error;
}
