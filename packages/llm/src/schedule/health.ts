import type { Fault } from "../wire/transport.ts";

/** This many first attempts failing in a row means that the fault is the server's and not the calls'. */
const STREAK = 8;
/** Failed probes before giving up: about 6 s for a server that never answered, and 30 s for one that did. */
const PROBES = { unproven: 7, proven: 10, refusedRequest: 3, rateLimited: 15 };
const LONGEST_BACKOFF = 80;

/** The wait before a retry, in doublings of `baseMs`. */
export function backoff(baseMs: number, failures: number): number {
  return baseMs * Math.min(LONGEST_BACKOFF, 2 ** (failures - 1));
}

/** Whether a model is answering. Until it has, and again during an outage, it gets one call at a time. */
export class Health {
  /** It has answered in this run. */
  proven = false;
  /** The fault that made us give up. */
  down: Fault | undefined;
  private streak = 0;
  private probes = 0;

  constructor(private readonly retryDelayMs: number) {}

  get probing(): boolean {
    return !this.proven || this.streak >= STREAK;
  }

  answered(): void {
    this.proven = true;
    this.streak = 0;
    this.probes = 0;
  }

  /** Returns how long to send nothing. */
  failed(fault: Fault, call: { probe: boolean; retry: boolean }): number {
    if (!call.probe) {
      // A retry that fails again may be a bad call, but a refusal for rate is never about the call.
      if (!call.retry || fault.kind === "rate") this.streak++;
      return 0;
    }
    let allowed = this.proven ? PROBES.proven : PROBES.unproven;
    if (fault.kind === "rate") allowed = PROBES.rateLimited;
    if (fault.kind === "request") allowed = PROBES.refusedRequest;
    if (++this.probes >= allowed) this.down = fault;
    return Math.max(fault.retry_after_ms ?? 0, backoff(this.retryDelayMs, this.probes));
  }
}
