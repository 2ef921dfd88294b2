import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Parked, type Reply, type Request } from "@sondage/core";
import type { Sent } from "../journal/parts.ts";
import { type CallId, jobId } from "../journal/recorder.ts";
import { fit } from "../models/fit.ts";
import type { Model } from "../models/model.ts";
import { outputLimit, roughInputTokens } from "../models/tokens.ts";
import { backoff } from "../schedule/health.ts";
import type { Lane, Need, Ticket } from "../schedule/lane.ts";
import { Prefixes, UNCACHED } from "../schedule/prefixes.ts";
import { Scheduler, TIMED_OUT } from "../schedule/scheduler.ts";
import { rejection } from "../wire/faults.ts";
import type { Delivery, Fault, Transport } from "../wire/transport.ts";
import { appraise, type Verdict } from "./appraise.ts";
import type { CheckedOptions } from "./options.ts";
import type { RunState } from "./state.ts";
import { stopFor } from "./stops.ts";

const MAX_FAILURES = 8;
/** A refusal for rate says that the call is early, not that anything is wrong, so it counts for less. */
const RATE_FAILURE = 0.25;

/** A call on its way through the runner. */
export interface Pending {
  id: CallId;
  model: Model;
  /** As it was asked for, with the study's settings. */
  request: Request;
}

function needOf({ request }: Sent): Need {
  const input_tokens = roughInputTokens(request);
  const output_tokens = outputLimit(request);
  return { requests: 1, tokens: input_tokens + output_tokens, input_tokens, output_tokens };
}

/** Gets a call answered now: waits its turn, sets money aside, sends, and tries again while that can succeed. */
export class Live {
  readonly scheduler: Scheduler;
  private readonly prefixes = new Prefixes();
  private readonly halting = new AbortController();

  constructor(
    private readonly state: RunState,
    private readonly transport: Transport,
    private readonly options: CheckedOptions,
  ) {
    const { maxConcurrent, retryDelayMs, timeoutMs } = options;
    const onWait = (model: string, ms: number) => state.emit({ type: "waiting", model, seconds: Math.ceil(ms / 1000) });
    this.scheduler = new Scheduler({ maxConcurrent, retryDelayMs, timeoutMs, onWait });
    setMaxListeners(0, this.halting.signal);
  }

  halt(): void {
    this.scheduler.close();
    this.halting.abort();
  }

  async ask(call: Pending): Promise<Reply> {
    const { model, request } = call;
    const prefixes = model.definition?.caching ? this.prefixes.register(model.name, request) : [];
    const cache = prefixes.length > 0 ? await this.prefixes.plan(prefixes) : UNCACHED;
    try {
      return await this.persist(call, cache.messages);
    } finally {
      cache.done();
    }
  }

  private async persist(call: Pending, cached: number): Promise<Reply> {
    const { model, request } = call;
    const lane = this.scheduler.lane(model.name);
    const continues = request.kind === "chat" && request.messages.some(({ role }) => role === "assistant");
    let last: Fault | undefined;
    let failures = 0;
    let timeouts = 0;
    for (let tries = 0; failures < MAX_FAILURES; tries++) {
      const need = needOf(fit(model, request));
      // A call that only had to be changed is still the probe, and goes again at once.
      const applicant = { need, retry: last !== undefined, continues: continues || tries > 0, timeouts };
      const ticket = await this.scheduler.admit(lane, applicant);
      if (!ticket) break;
      const { final, fault } = await this.attempt(call, cached, lane, ticket);
      await this.state.saved();
      if (final) {
        this.state.note(model, final.sent.notes);
        return final.reply;
      }
      this.state.retries++;
      if (!fault) continue;
      last = fault;
      if (this.state.halted || lane.health.down || fault.kind === "starved") break;
      failures += fault.kind === "rate" ? RATE_FAILURE : 1;
      if (fault.kind === "timeout") timeouts++;
      const delay = backoff(this.options.retryDelayMs, Math.ceil(failures)) * (0.5 + Math.random());
      const { signal } = this.halting;
      if (failures < MAX_FAILURES) await sleep(delay + (fault.retry_after_ms ?? 0), null, { signal }).catch(() => {});
    }
    if (!last || this.state.stopped?.reason === "interrupted") {
      throw this.state.halted ?? new Parked("stopped", this.state.stopped?.message ?? "The runner is closed.");
    }
    const message = `Calls to ${model.name} failed. ${last.message}`;
    this.state.warnings.add(model.name, { code: "calls_failed", message });
    throw new Parked("failed", last.message);
  }

  /** One attempt. Whatever happens, its ticket and its reservation are given back. */
  private async attempt({ id, model, request }: Pending, cached: number, lane: Lane, ticket: Ticket): Promise<Verdict> {
    const { state } = this;
    const { budget } = state;
    // The model's lessons may have grown while this call waited.
    const sent = fit(model, request);
    const reservation = budget && (await budget.reserve(model, sent.request));
    let delivery: Delivery | undefined;
    let billKnown = true;
    try {
      if (budget && !reservation) throw state.halted ?? state.haltAtCap(budget.bound(model, sent.request));
      if (reservation) await state.saved();
      if (state.halted) throw state.halted;
      // Time spent waiting for money is not the server's.
      if (reservation) lane.restart(ticket);
      billKnown = false;
      const job = { id: jobId(id), provider: model.provider, model: model.model };
      const { signal } = ticket.controller;
      delivery = await this.transport.send({ ...job, request: sent.request, cache_messages: cached }, signal);
      if ("fault" in delivery) delivery = this.interpret(delivery, lane, ticket);
      const verdict = appraise(model, sent, delivery);
      state.record(id, model, verdict);
      billKnown = "fault" in delivery ? !delivery.fault.maybe_billed : verdict.charged!.cost_usd !== null;
      return verdict;
    } finally {
      if (reservation) budget.settle(reservation, billKnown);
      this.scheduler.release(lane, ticket, delivery);
      if (delivery && "fault" in delivery) this.stopIfHopeless(model, delivery.fault, lane);
    }
  }

  private interpret(delivery: Delivery & { fault: Fault }, lane: Lane, ticket: Ticket): Delivery {
    if (ticket.controller.signal.reason === TIMED_OUT) {
      const seconds = ((performance.now() - ticket.at) / 1000).toFixed(1);
      return { fault: { kind: "timeout", message: `No whole reply came in ${seconds} s.`, maybe_billed: true } };
    }
    // While the model answers other calls, a refusal must be about this one.
    if (delivery.fault.kind !== "request" || lane.health.probing) return delivery;
    return { ...rejection(delivery.fault.message), allowances: delivery.allowances };
  }

  private stopIfHopeless(model: Model, fault: Fault, lane: Lane): void {
    const stop = stopFor(model, fault, lane.health.down !== undefined);
    // One model's outage leaves the others to go on.
    if (stop?.reason === "unavailable") this.state.report(stop);
    else if (stop) this.state.halt(stop);
  }
}
