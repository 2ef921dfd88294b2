import type { Allowance } from "../wire/transport.ts";

/** A statement of the allowance: when its call was sent, and what was left plus all that we had drawn by then. */
interface Reading {
  at: number;
  supplied: number;
}

const SHORTEST_SPAN_MS = 250;
/** A call on an open connection overtakes those that are still connecting, by up to about this long. */
const OVERTAKING_MS = 500;
const MINUTE_MS = 60_000;
/** Calls reach a server slightly out of order, so a little is left in the bucket: this share, or this many calls. */
const RESERVE_SHARE = 0.1;
const RESERVE_CALLS = 20;
/** Each refusal shows that they are further out of order than that, and adds a call's worth, up to this share. */
const MOST_RESERVE_SHARE = 0.5;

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
  /** The rate that fills it by the stated time. Calls that draw less than we reckon would pass for a faster one. */
  private fastest = Number.POSITIVE_INFINITY;
  private resetAt = 0;
  private latest = Number.NEGATIVE_INFINITY;
  private anchor: Reading | undefined;
  /** What refused calls would have drawn. */
  private refunded = 0;

  private get rate(): number {
    return Math.min(this.fastest, Math.max(this.measured, this.stated));
  }

  private levelNow(now: number): number {
    return Math.min(this.capacity, this.level + this.rate * (now - this.levelAt));
  }

  /** Milliseconds until `amount` can be drawn. With nothing in flight, only a call can bring a fresh reading. */
  wait(amount: number, now: number, idle: boolean): number {
    const usual = Math.min(RESERVE_SHARE * this.capacity, RESERVE_CALLS * amount);
    const reserve = idle ? 0 : Math.min(MOST_RESERVE_SHARE * this.capacity, usual + this.refunded);
    const short = Math.min(this.capacity, amount + reserve) - this.levelNow(now);
    if (short <= 0) return 0;
    return Math.min(short / this.rate, idle ? Math.max(0, this.resetAt - now) : Number.POSITIVE_INFINITY);
  }

  draw(amount: number, now: number): void {
    this.level = this.levelNow(now) - amount;
    this.levelAt = now;
  }

  /** A refused call is taken to have drawn nothing, which can only make the measured rate too low. */
  refused(amount: number): void {
    this.refunded += amount;
  }

  /** `call` is the one that brought the reading; `drawn` is our running total now. */
  read(
    { remaining, limit, reset_ms }: Allowance,
    call: { at: number; drawn: number; amount: number },
    drawn: number,
    now: number,
  ): void {
    if (call.at < this.latest) return;
    const trust = Math.min(1, (call.at - this.latest) / OVERTAKING_MS);
    const expected = this.levelNow(now);
    this.latest = call.at;
    this.resetAt = now + (reset_ms ?? 1000);
    this.capacity = Math.max(
      this.capacity,
      remaining,
      Math.min(limit ?? Number.POSITIVE_INFINITY, remaining + call.amount),
    );
    if (limit !== undefined) {
      this.fastest = reset_ms && remaining < limit ? (limit - remaining) / reset_ms : Number.POSITIVE_INFINITY;
      this.stated = limit / MINUTE_MS;
    }
    const reading = { at: call.at, supplied: remaining + call.drawn - this.refunded };
    const full = remaining + call.amount >= (1 - RESERVE_SHARE / 2) * this.capacity;
    if (this.anchor) this.measure(this.anchor, reading, call.amount, full);
    else this.anchor = reading;
    const shown = remaining + this.rate * (now - call.at) - (drawn - call.drawn);
    // A reading may miss the calls that its own overtook, so a fall is believed at once and a rise only as it lasts.
    this.level = Math.min(shown, expected + trust * (shown - expected));
    this.levelAt = now;
  }

  private measure(from: Reading, to: Reading, amount: number, full: boolean): void {
    const span = to.at - from.at;
    if (span < SHORTEST_SPAN_MS) return;
    // One call's worth is taken off for the rounding of `remaining`.
    const rate = Math.max(0, to.supplied - from.supplied - amount) / span;
    // A full bucket spills, so a span that ends in one gives only a lower bound.
    this.measured = full ? Math.max(this.measured, rate) : rate;
    if (full) this.anchor = to;
    // A long span averages out the noise. Halving it now and then lets a change of limit show.
    else if (span > 2 * MINUTE_MS)
      this.anchor = { at: from.at + span / 2, supplied: (from.supplied + to.supplied) / 2 };
  }
}
