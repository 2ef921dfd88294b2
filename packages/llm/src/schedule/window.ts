/** How many times the proven parallelism to keep in flight. A server that answers one at a time queues this many. */
const GAIN = 4;
/** A wait this short is no sign of a queue. */
const SLACK_MS = 10;
/** New connections open at this pace, so that an early refusal is heard before hundreds more calls have gone. */
const WIDEN_MS = 1;
const WIDEN_AT_ONCE = 8;
/** A gateway may state a generous allowance for a slow server, so beyond this the window must be earned. */
const MOST_INVITED = 100;

/**
 * How many calls a server can work on at once, from latency alone. By Little's law, a call that joined `n` others and
 * took `k` times as long as an unhindered one shows that the server works on about `n / k` at a time. A serial server
 * never shows more than one; a hosted one shows nearly all of them, so the window grows fourfold with each round trip.
 */
export class ConcurrencyWindow {
  private proven = 1;
  private most = 0;
  private widenAt = 0;
  /** The two lowest latencies for each output limit. The second is the baseline, so one freak reply cannot set it. */
  private readonly fastest = new Map<number, number[]>();

  constructor(private readonly gain = GAIN) {}

  get size(): number {
    return Math.round(this.gain * this.proven);
  }

  /** It has yet to time a call, which must then go alone to show how long an unhindered one takes. */
  get blind(): boolean {
    return this.fastest.size === 0 && this.proven === 1;
  }

  /** Milliseconds until another call may join those in flight. */
  wait(inFlight: number, now: number): number {
    return inFlight < this.most ? 0 : Math.max(0, this.widenAt - now);
  }

  sent(inFlight: number, now: number): void {
    if (inFlight <= this.most) return;
    this.most = inFlight;
    this.widenAt = Math.max(this.widenAt, now - WIDEN_AT_ONCE * WIDEN_MS) + WIDEN_MS;
  }

  /** `inFlight` counts the calls under way when this one was sent, itself included. */
  answered(latencyMs: number, inFlight: number, outputLimit: number): void {
    let lowest = this.fastest.get(outputLimit) ?? [];
    if (lowest.length < 2 || latencyMs < lowest[1]!) {
      lowest = [...lowest, latencyMs].sort((a, b) => a - b).slice(0, 2);
      this.fastest.set(outputLimit, lowest);
    }
    if (lowest.length < 2) return;
    // A call is never compared with itself.
    const baseline = latencyMs <= lowest[1]! ? lowest[0]! : lowest[1]!;
    this.proven = Math.max(this.proven, (inFlight * (baseline + SLACK_MS)) / (latencyMs + SLACK_MS));
  }

  /** A provider that states how many requests are left has invited that many. */
  invited(requests: number): void {
    this.proven = Math.max(this.proven, Math.min(requests, MOST_INVITED) / this.gain);
  }

  halve(): void {
    this.proven = Math.max(1, this.proven / 2);
  }
}
