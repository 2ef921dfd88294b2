import type { Answer, Delivery, Fault, Resource } from "../wire/transport.ts";
import { Health } from "./health.ts";
import { Meter } from "./meter.ts";
import { type Need, Reckoning } from "./reckoning.ts";
import { Throttle } from "./throttle.ts";
import { ConcurrencyWindow } from "./window.ts";

export interface Applicant {
  need: Need;
  /** It has failed before. */
  retry: boolean;
  /** It goes on with a conversation. These go first, so that a stopped run holds whole interviews. */
  continues: boolean;
  /** How many of its attempts timed out. Each doubles its deadline. */
  timeouts: number;
}

/** Leave to send one attempt. */
export interface Ticket extends Applicant {
  controller: AbortController;
  at: number;
  /** Its need, as the provider is expected to count it. */
  draws: Need;
  /** The lane's running totals, and the calls in flight, with this one counted. */
  drawn: Need;
  inFlight: number;
  probe: boolean;
}

type Waiter = [Applicant, (ticket: Ticket | undefined) => void];

/** A local server may be loading its model. */
const FIRST_DEADLINE_MS = 600_000;
/** A silent probe gets company, so that one stalled connection does not hold up the run. */
const SECOND_PROBE_MS = 10_000;
const DEADLINE = { floorMs: 15_000, perOutputTokenMs: 50, timesSlowest: 10 };
const DEFAULT_PAUSE = 10;

/** The calls to one model: who goes next, and when. */
export class Lane {
  readonly health: Health;
  readonly flying = new Set<Ticket>();
  /** When the latest of the calls that were answered was sent. */
  answeredAsOf = 0;
  /** The fault that holds its calls back, until one is answered again. */
  trouble: Fault | undefined;
  private readonly held = new Set<Ticket>();
  private readonly first: Waiter[] = [];
  private readonly rest: Waiter[] = [];
  private readonly window = new ConcurrencyWindow();
  private readonly throttle = new Throttle();
  private readonly meters = new Map<Resource, Meter>();
  private readonly drawn: Need = { requests: 0, tokens: 0, input_tokens: 0, output_tokens: 0 };
  private readonly reckoning = new Reckoning();
  private pausedUntil = 0;
  private slowestMs = 0;
  private longestInput = 1;

  constructor(
    readonly name: string,
    private readonly retryDelayMs: number,
  ) {
    this.health = new Health(retryDelayMs);
  }

  join(waiter: Waiter): void {
    (waiter[0].retry || waiter[0].continues ? this.first : this.rest).push(waiter);
  }

  /** Probes are fresh calls where there are any, so that one bad call cannot pass for a bad server. */
  private queue(): Waiter[] {
    return this.first.length === 0 || (this.health.probing && this.rest.length > 0) ? this.rest : this.first;
  }

  /** Milliseconds until the next call may go; infinite when there is none, or when it must wait for a reply. */
  wait(now: number): number {
    const next = this.queue()[0];
    if (!next || this.flying.size >= this.room(now)) return Number.POSITIVE_INFINITY;
    let wait = Math.max(this.pausedUntil - now, this.throttle.wait(now), this.window.wait(this.flying.size, now));
    const draws = this.drawsOf(next[0].need);
    for (const [resource, meter] of this.meters) {
      wait = Math.max(wait, meter.wait(draws[resource], now, this.flying.size === 0));
    }
    return wait;
  }

  /** Anthropic, which alone states an allowance for output, counts only the tokens that a call uses. */
  private drawsOf(need: Need): Need {
    return this.reckoning.draws(need, this.meters.has("output_tokens"));
  }

  private room(now: number): number {
    if (!this.health.probing && !this.window.blind) return this.window.size;
    const [oldest] = this.flying;
    return oldest && now - oldest.at > SECOND_PROBE_MS ? 2 : 1;
  }

  admit(now: number): void {
    const [applicant, resolve] = this.queue().shift()!;
    const draws = this.drawsOf(applicant.need);
    for (const resource of Object.keys(this.drawn) as Resource[]) {
      this.drawn[resource] += draws[resource];
      this.meters.get(resource)?.draw(draws[resource], now);
    }
    this.throttle.sent(now);
    this.window.sent(this.flying.size + 1, now);
    const ticket: Ticket = {
      ...applicant,
      controller: new AbortController(),
      at: now,
      draws,
      drawn: { ...this.drawn },
      inFlight: this.flying.size + 1,
      probe: this.health.probing,
    };
    this.flying.add(ticket);
    resolve(ticket);
  }

  /** Stops a ticket's clock while its call waits for money, which is no fault of the server's. */
  hold(ticket: Ticket): void {
    ticket.at = Number.POSITIVE_INFINITY;
    this.held.add(ticket);
  }

  resume(ticket: Ticket): void {
    this.held.delete(ticket);
    ticket.at = performance.now();
    ticket.inFlight = this.flying.size - this.held.size;
  }

  leave(ticket: Ticket): void {
    this.held.delete(ticket);
    this.flying.delete(ticket);
  }

  turnAway(): void {
    for (const [, resolve] of [...this.first.splice(0), ...this.rest.splice(0)]) resolve(undefined);
  }

  /** How long a call may take, going by this server's slowest reply so far. */
  deadline({ need, timeouts }: Ticket): number {
    if (!this.health.proven) return FIRST_DEADLINE_MS;
    const expected = this.slowestMs * Math.max(1, need.input_tokens / this.longestInput);
    const allowed =
      DEADLINE.floorMs + DEADLINE.perOutputTokenMs * need.output_tokens + DEADLINE.timesSlowest * expected;
    return allowed * 2 ** timeouts;
  }

  learn(ticket: Ticket, delivery: Delivery, now: number): void {
    const fault = "fault" in delivery ? delivery.fault : undefined;
    let exhausted = false;
    if (fault?.kind === "rate") for (const [resource, meter] of this.meters) meter.refused(ticket.draws[resource]);
    for (const allowance of delivery.allowances ?? []) {
      const { resource } = allowance;
      if (!this.meters.has(resource)) this.meters.set(resource, new Meter());
      const amount = ticket.draws[resource];
      const call = { at: ticket.at, drawn: ticket.drawn[resource], amount };
      this.meters.get(resource)!.read(allowance, call, this.drawn[resource], now);
      if (resource === "requests" && ticket.probe) this.window.invited(allowance.remaining);
      exhausted ||= allowance.remaining < amount;
    }
    if (fault) this.failed(ticket, fault, exhausted, now);
    // A rejection is instant, and says nothing of how the model is doing.
    else if ("answer" in delivery && delivery.answer.finish !== "rejected") this.answered(ticket, delivery.answer, now);
  }

  private answered({ need, inFlight, at, probe }: Ticket, { usage }: Answer, now: number): void {
    const latencyMs = now - at;
    this.reckoning.answered(need, usage);
    this.answeredAsOf = Math.max(this.answeredAsOf, at);
    this.trouble = undefined;
    this.health.answered();
    this.throttle.answered();
    // The wait for a model to load would make every later call look unhindered.
    if (!probe || latencyMs < SECOND_PROBE_MS) this.window.answered(latencyMs, inFlight, need.output_tokens);
    this.slowestMs = Math.max(this.slowestMs, latencyMs);
    this.longestInput = Math.max(this.longestInput, need.input_tokens);
  }

  private failed(ticket: Ticket, fault: Fault, exhausted: boolean, now: number): void {
    if (fault.kind === "setting" || fault.kind === "starved") return;
    this.trouble = fault;
    let pause = this.health.failed(fault, ticket);
    const asked = fault.retry_after_ms ?? DEFAULT_PAUSE * this.retryDelayMs;
    if (fault.kind === "timeout") this.window.halve();
    if (fault.kind === "rate" && exhausted) pause = Math.max(pause, asked);
    else if (!ticket.probe && (fault.kind === "rate" || fault.kind === "overloaded")) {
      this.throttle.refused(ticket.at, asked, now);
    }
    this.pausedUntil = Math.max(this.pausedUntil, now + pause);
  }
}
