/** How many times the proven parallelism to keep in flight. A server that answers one at a time queues this many. */
const GAIN = 4;
/** A wait this short is no sign of a queue. */
const SLACK_MS = 10;

/**
 * How many calls a server can work on at once, from latency alone. By Little's law, a call that joined `n` others and
 * took `k` times as long as an unhindered one shows that the server works on about `n / k` at a time. A serial server
 * never shows more than one; a hosted one shows nearly all of them, so the window grows fourfold with each round trip.
 */
export class Window {
  private proven = 1;
  /** The two lowest latencies for each output limit. The second is the baseline, so one freak reply cannot set it. */
  private readonly fastest = new Map<number, number[]>();

  get size(): number {
    return Math.round(GAIN * this.proven);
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

  timedOut(): void {
    this.proven = Math.max(1, this.proven / 2);
  }
}
