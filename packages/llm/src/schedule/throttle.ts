/** Refusals come in runs when a limit is reached; a stray one says nothing about it. */
const STRIKES = 3;
const FORGIVEN_PER_ANSWER = 0.25;
const SHORTEST_PERIOD_MS = 1000;

/**
 * Finds a rate limit that no header states. After a run of refusals it spaces calls at a little under the rate that
 * was accepted, then speeds up, gently at first, until it is refused again.
 */
export class Throttle {
  private strikes = 0;
  private accepted = 0;
  /** When the present stretch of sending began. */
  private since: number | undefined;
  private rate = Number.POSITIVE_INFINITY;
  private period = SHORTEST_PERIOD_MS;
  private nextAt = 0;

  wait(now: number): number {
    return Math.max(0, this.nextAt - now);
  }

  sent(now: number): void {
    this.since ??= now;
    this.accepted++;
    const periods = (now - this.since) / this.period;
    const gap = 1 / (this.rate * (0.9 + 0.01 * periods ** 2));
    // Timers fire late, so a few milliseconds of lateness are made up for.
    this.nextAt = Math.max(this.nextAt, now - 10) + gap;
  }

  answered(): void {
    this.strikes = Math.max(0, this.strikes - FORGIVEN_PER_ANSWER);
  }

  refused(sentAt: number, pauseMs: number, now: number): void {
    const since = this.since ?? now;
    if (sentAt < since) return;
    this.accepted--;
    if (++this.strikes < STRIKES) return;
    const resume = now + pauseMs;
    this.period = Math.max(SHORTEST_PERIOD_MS, pauseMs);
    this.rate = Math.max(1, this.accepted) / Math.max(1, resume - since);
    this.nextAt = resume;
    this.since = resume;
    this.accepted = 0;
    this.strikes = 0;
  }
}
