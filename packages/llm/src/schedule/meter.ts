import type { Allowance } from "../wire/transport.ts";

/** A statement of the allowance, with when its call was sent and how much we had drawn by then. */
interface Reading {
  at: number;
  drawn: number;
  remaining: number;
}

const SHORTEST_SPAN_MS = 250;
const MINUTE_MS = 60_000;
/** Calls reach a server slightly out of order, so a little is left in the bucket: this share, or this many calls. */
const RESERVE_SHARE = 0.1;
const RESERVE_CALLS = 20;

/**
 * Follows one of a provider's token buckets from its rate-limit headers. They do not say how fast it refills (a limit
 * may be per second, minute or day), so that is measured: what was drawn between two readings, less the fall in level.
 */
export class Meter {
  private level = 0;
  private levelAt = 0;
  private capacity = 0;
  /** Per millisecond. */
  private measured = 0;
  private stated = 0;
  private resetAt = 0;
  private latest = Number.NEGATIVE_INFINITY;
  private anchor: Reading | undefined;

  private get rate(): number {
    return Math.max(this.measured, this.stated);
  }

  private levelNow(now: number): number {
    return Math.min(this.capacity, this.level + this.rate * (now - this.levelAt));
  }

  /** Milliseconds until `amount` can be drawn. With nothing in flight, only a call can bring a fresh reading. */
  wait(amount: number, now: number, idle: boolean): number {
    const reserve = idle ? 0 : Math.min(RESERVE_SHARE * this.capacity, RESERVE_CALLS * amount);
    const short = Math.min(this.capacity, amount + reserve) - this.levelNow(now);
    if (short <= 0) return 0;
    return Math.min(short / this.rate, idle ? Math.max(0, this.resetAt - now) : Number.POSITIVE_INFINITY);
  }

  draw(amount: number, now: number): void {
    this.level = this.levelNow(now) - amount;
    this.levelAt = now;
  }

  /** `call` is the one that brought the reading; `drawn` is our running total now. */
  read(
    { remaining, limit, reset_ms }: Allowance,
    call: { at: number; drawn: number; amount: number; refused: boolean },
    drawn: number,
    now: number,
  ): void {
    if (call.at < this.latest) return;
    this.latest = call.at;
    this.resetAt = now + (reset_ms ?? 1000);
    this.capacity = Math.max(this.capacity, remaining + call.amount);
    if (limit !== undefined) {
      this.stated = Math.min(limit / MINUTE_MS, reset_ms ? (limit - remaining) / reset_ms : Number.POSITIVE_INFINITY);
    }
    const reading = { at: call.at, drawn: call.drawn, remaining };
    // A refused call may have drawn nothing, so no span may hold one.
    if (!this.anchor || call.refused) this.anchor = reading;
    else this.measure(this.anchor, reading, call.amount);
    this.level = remaining + this.rate * (now - call.at) - (drawn - call.drawn);
    this.levelAt = now;
  }

  private measure(from: Reading, to: Reading, amount: number): void {
    const span = to.at - from.at;
    if (span < SHORTEST_SPAN_MS) return;
    // One call's worth is taken off for the rounding of `remaining`.
    const rate = Math.max(0, to.remaining - from.remaining + to.drawn - from.drawn - amount) / span;
    // A full bucket spills, so a span that ends in one gives only a lower bound.
    const full = to.remaining + amount >= (1 - RESERVE_SHARE / 2) * this.capacity;
    this.measured = full ? Math.max(this.measured, rate) : rate;
    if (full || span > MINUTE_MS) this.anchor = to;
  }
}
