import type { Delivery } from "../wire/transport.ts";
import { type Applicant, Lane, type Ticket } from "./lane.ts";

export interface SchedulerOptions {
  maxConcurrent: number;
  retryDelayMs: number;
  /** One deadline for every attempt, in place of those that are learned. */
  timeoutMs: number | undefined;
  /** Told when a model's calls are all held back for long. */
  onWait(model: string, ms: number, reason: string): void;
}

/** The reason given to a ticket's signal when its deadline passes. */
export const TIMED_OUT = Symbol("timed out");

const SWEEP_MS = 100;
const LONG_WAIT_MS = 5000;

/** Shares the concurrency limit among the models' lanes, and keeps their clocks. */
export class Scheduler {
  private readonly lanes: Lane[] = [];
  private flying = 0;
  private turn = 0;
  private closed = false;
  private due = false;
  private timer: NodeJS.Timeout | undefined;
  private sweeper: NodeJS.Timeout | undefined;
  private quietUntil = 0;

  constructor(private readonly options: SchedulerOptions) {}

  lane(name: string): Lane {
    let lane = this.lanes.find((each) => each.name === name);
    if (!lane) {
      lane = new Lane(name, this.options.retryDelayMs);
      this.lanes.push(lane);
    }
    return lane;
  }

  /** Waits for leave to send. There is none once the run has stopped or the model is down. */
  admit(lane: Lane, applicant: Applicant): Promise<Ticket | undefined> {
    if (this.closed || lane.health.down) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      lane.join([applicant, resolve]);
      this.soon();
    });
  }

  /** Ends an attempt; one with no delivery was never sent. */
  release(lane: Lane, ticket: Ticket, delivery?: Delivery): void {
    lane.leave(ticket);
    this.flying--;
    if (delivery) lane.learn(ticket, delivery, performance.now());
    if (lane.health.down) lane.turnAway();
    this.soon();
  }

  /** Admits no more. Calls in flight go on. */
  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
    for (const lane of this.lanes) lane.turnAway();
  }

  abandon(): void {
    for (const lane of this.lanes) for (const { controller } of lane.flying) controller.abort();
  }

  private soon(): void {
    if (this.due) return;
    this.due = true;
    setImmediate(() => {
      this.due = false;
      this.pump();
    });
  }

  private pump(): void {
    clearTimeout(this.timer);
    const now = performance.now();
    let soonest = Number.POSITIVE_INFINITY;
    for (let passed = 0; passed < this.lanes.length && this.flying < this.options.maxConcurrent; ) {
      const lane = this.lanes[this.turn++ % this.lanes.length]!;
      const wait = lane.wait(now);
      if (wait > 0) {
        soonest = Math.min(soonest, wait);
        this.announce(lane, wait, now);
        passed++;
        continue;
      }
      lane.admit(now);
      this.flying++;
      passed = 0;
    }
    if (Number.isFinite(soonest)) this.timer = setTimeout(() => this.pump(), Math.min(Math.ceil(soonest), 60_000));
    if (this.flying > 0) this.sweeper ??= setInterval(() => this.sweep(), SWEEP_MS);
    else {
      clearInterval(this.sweeper);
      this.sweeper = undefined;
    }
  }

  private announce(lane: Lane, wait: number, now: number): void {
    if (wait < LONG_WAIT_MS || !Number.isFinite(wait) || lane.flying.size > 0 || now < this.quietUntil) return;
    this.quietUntil = now + wait;
    const outage = lane.health.probing && lane.trouble;
    this.options.onWait(lane.name, wait, outage ? outage.message : "its rate limit");
  }

  /** Deadlines are worked out late, from all that is known by then. One sweep is also cheaper than a timer a call. */
  private sweep(): void {
    const now = performance.now();
    for (const lane of this.lanes) {
      for (const ticket of lane.flying) {
        if (now - ticket.at > (this.options.timeoutMs ?? lane.deadline(ticket))) ticket.controller.abort(TIMED_OUT);
      }
    }
    this.soon();
  }
}
