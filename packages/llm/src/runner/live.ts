import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Parked, type Reply } from "@sondage/core";
import type { Sent } from "../journal/parts.ts";
import { fit, MOST_HEADROOM } from "../models/fit.ts";
import type { Model } from "../models/model.ts";
import { outputLimit, roughInputTokens } from "../models/tokens.ts";
import { backoff } from "../schedule/health.ts";
import { Prefixes, UNCACHED } from "../schedule/prefixes.ts";
import type { Need } from "../schedule/reckoning.ts";
import { Scheduler } from "../schedule/scheduler.ts";
import type { Delivery, Fault, Transport } from "../wire/transport.ts";
import type { Verdict } from "./appraise.ts";
import { type Attempt, attemptCall, type Pending } from "./attempt.ts";
import type { CheckedOptions } from "./options.ts";
import type { RunState } from "./state.ts";
import { stopFor } from "./stops.ts";

const MAX_FAILURES = 8;
const LEAST_HEADROOM = 256;
/** A refusal for rate says that the call is early, not that anything is wrong, so it counts for less. */
const RATE_FAILURE = 0.25;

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
    const onWait = (model: string, ms: number, reason: string) =>
      state.emit({ type: "waiting", model, seconds: Math.ceil(ms / 1000), reason });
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

  private async persist({ id, model, request }: Pending, cached: number): Promise<Reply> {
    const lane = this.scheduler.lane(model.name);
    const continues = request.kind === "chat" && request.messages.some(({ role }) => role === "assistant");
    let mostHeadroom = MOST_HEADROOM;
    const refusals: number[] = [];
    let last: Fault | undefined;
    let failures = 0;
    let timeouts = 0;
    for (;;) {
      const need = needOf(fit(model, request, mostHeadroom));
      const ticket = await this.scheduler.admit(lane, { need, retry: last !== undefined, continues, timeouts });
      if (!ticket) break;
      // The model's lessons may have grown while this call waited.
      const sent = fit(model, request, mostHeadroom);
      const attempt = { id, model, request, sent, cached, mostHeadroom, refusals, lane, ticket };
      const { final, fault, cramped } = await this.attempt(attempt);
      await this.state.saved();
      if (final) {
        this.state.note(model, final.sent.notes, final.reply);
        return final.reply;
      }
      this.state.retries++;
      if (cramped) mostHeadroom = sent.headroom > LEAST_HEADROOM ? sent.headroom >> 1 : 0;
      if (!fault) continue;
      last = fault;
      failures += fault.kind === "rate" ? RATE_FAILURE : 1;
      if (fault.kind === "timeout") timeouts++;
      if (fault.kind === "request") refusals.push(performance.now());
      if (failures >= MAX_FAILURES || this.state.halted || lane.health.down || fault.kind === "starved") break;
      const delay = backoff(this.options.retryDelayMs, Math.ceil(failures)) * (0.5 + Math.random());
      await sleep(delay + (fault.retry_after_ms ?? 0), null, { signal: this.halting.signal }).catch(() => {});
    }
    throw this.parked(model, last);
  }

  /** Whatever happens, the ticket is given back. */
  private async attempt(attempt: Attempt): Promise<Verdict> {
    const { model, lane, ticket } = attempt;
    let delivery: Delivery | undefined;
    try {
      const verdict = await attemptCall(this.state, this.transport, attempt);
      delivery = verdict.delivery;
      return verdict;
    } finally {
      this.scheduler.release(lane, ticket, delivery);
      const stop = delivery && "fault" in delivery && stopFor(model, delivery.fault, lane.health.down !== undefined);
      // One model's outage leaves the others to go on.
      if (stop && stop.reason === "unavailable") this.state.report(stop);
      else if (stop) this.state.halt(stop);
    }
  }

  private parked(model: Model, last: Fault | undefined): Parked {
    const { halted, stopped, warnings } = this.state;
    if (!last || stopped?.reason === "interrupted") {
      return halted ?? new Parked("stopped", stopped?.message ?? "The runner is closed.");
    }
    // Providers put a request id in their errors, so one message stands for each kind of fault.
    const message = `Calls to ${model.name} failed. ${last.message}`;
    warnings.add(model.name, { code: "calls_failed", message }, { id: `${model.name} ${last.kind}` });
    return new Parked("failed", last.message);
  }
}
