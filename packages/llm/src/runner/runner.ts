import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type Call,
  DEMO,
  isParked,
  type ModelInfo,
  needAll,
  Parked,
  type Reply,
  type Request,
  type Runner,
} from "@sondage/core";
import type { Batches } from "../batch/batches.ts";
import { demoReply } from "../demo/demo.ts";
import { type Model, unknownPrice } from "../models/model.ts";
import { costWarnings, usageReport } from "../usage.ts";
import type { Transport } from "../wire/transport.ts";
import type { Pending } from "./attempt.ts";
import type { Forecaster } from "./forecast.ts";
import { Live } from "./live.ts";
import type { CheckedOptions } from "./options.ts";
import { joinEmbeddings, requestHash, splitEmbedding, withSettings } from "./requests.ts";
import type { RunState } from "./state.ts";
import { INTERRUPTED, limitStop } from "./stops.ts";
import type { Progress, RunSummary } from "./summary.ts";

export interface OpenRunner extends Runner {
  readonly progress: Progress;
  /** How things stand. In batch mode, only `close` knows which batches were submitted. */
  summary(): RunSummary;
  /** Waits for calls in flight, submits any batch, and closes a journal that it opened. It may be called again. */
  close(): Promise<RunSummary>;
}

export interface RunnerParts {
  state: RunState;
  transport: Transport;
  batches: Batches;
  forecaster: Forecaster | undefined;
  /** Closes what was opened for this runner. */
  release(): Promise<void>;
}

const PROGRESS_MS = 100;

/** Decides what becomes of each call: replayed, simulated, parked, batched or sent. */
export class JournalledRunner implements OpenRunner {
  readonly width: number;
  private readonly state: RunState;
  private readonly live: Live;
  private readonly counts = { done: 0, replayed: 0, failed: 0, parked: 0, asked_again: 0 };
  private readonly underWay = new Map<string, Promise<Reply>>();
  private readonly prepared = new Map<Model, Promise<void>>();
  private readonly offline = new Parked("offline", "The journal has no reply to this call, and the run is offline.");
  private overLimit: Parked | undefined;
  private started = 0;
  private simulated = false;
  private reportedAt = performance.now();
  private pause: Promise<void> | undefined;
  private closing: Promise<RunSummary> | undefined;

  constructor(
    private readonly options: CheckedOptions,
    private readonly parts: RunnerParts,
  ) {
    this.state = parts.state;
    this.width = 2 * options.maxConcurrent + 16;
    this.live = new Live(this.state, parts.transport, options);
    this.state.onHalt = () => this.live.halt();
    if (options.signal?.aborted) this.interrupt();
    else options.signal?.addEventListener("abort", this.interrupt, { once: true });
  }

  private readonly interrupt = (): void => {
    this.state.halt(INTERRUPTED);
    setTimeout(() => this.live.scheduler.abandon(), this.options.graceMs).unref();
  };

  describe(name = this.options.model): ModelInfo {
    const { provider, model, lessons, definition } = this.state.models.named(name);
    const info = { provider, model, context_tokens: lessons.context_tokens };
    return definition?.embeddings === false ? { ...info, embeds: false } : info;
  }

  /** Refuses a model that this run cannot use, before anything is paid for. */
  prepare(model: Model): Promise<void> {
    const check = async () => {
      if (model.provider === DEMO) return;
      if (this.state.budget?.scope === "journal" && !model.tariff) throw unknownPrice(model.name);
      await this.parts.transport.prepare?.(model.provider);
    };
    if (!this.prepared.has(model)) this.prepared.set(model, check());
    return this.prepared.get(model)!;
  }

  async ask(call: Call): Promise<Reply> {
    if (this.closing) throw new Error("The runner is closed.");
    const parts = call.request.kind === "embedding" ? splitEmbedding(call.request) : [];
    if (parts.length > 1) {
      const askPart = (request: Request, i: number) => this.ask({ ...call, key: [...call.key, "part", i], request });
      return joinEmbeddings(await needAll(this, parts, askPart));
    }
    this.tick();
    if (this.pause) await this.pause;

    const model = this.state.models.named(call.model ?? this.options.model);
    const request = withSettings(call.request, this.options.settings);
    const id = { key: JSON.stringify(call.key), hash: requestHash(model, request) };
    this.simulated ||= model.provider === DEMO;
    const twin = this.underWay.get(id.key + id.hash);
    if (twin) return twin;
    if (call.again) this.counts.asked_again++;
    const stored = this.state.recorder.find(id);
    if (stored) {
      this.counts.replayed++;
      this.state.note(model, stored.setup.notes, stored.reply);
      this.state.uses.add(id, stored.setup, stored.reply, stored.time);
      return stored.reply;
    }
    const answer = this.answer(call, { id, model, request });
    this.underWay.set(id.key + id.hash, answer);
    try {
      const reply = await answer;
      this.counts.done++;
      return reply;
    } catch (error) {
      if (isParked(error)) this.counts[error.reason === "failed" ? "failed" : "parked"]++;
      else this.parts.batches.withhold();
      throw error;
    } finally {
      this.underWay.delete(id.key + id.hash);
      this.tick();
    }
  }

  /** Reports progress now and then. Replays never wait, so they then pause, to let a signal or a timer through. */
  private tick(): void {
    if (performance.now() - this.reportedAt < PROGRESS_MS) return;
    this.reportedAt = performance.now();
    this.state.emit({ type: "progress", progress: this.progress });
    this.pause = nextTurn().then(() => (this.pause = undefined));
  }

  private async answer(call: Call, pending: Pending): Promise<Reply> {
    const { state, options } = this;
    const { batches, forecaster } = this.parts;
    const { id, model, request } = pending;
    batches.parkIfWaiting(id);
    if (options.mode === "offline") throw this.offline;
    if (state.halted) throw state.halted;
    if (forecaster) return forecaster.standIn(call, pending);
    if (this.started >= (options.maxCalls ?? Number.POSITIVE_INFINITY)) {
      const stop = limitStop(this.started);
      state.report(stop);
      this.overLimit ??= new Parked("limit", stop.message);
      throw this.overLimit;
    }
    this.started++;
    await this.prepare(model);
    if (model.provider === DEMO) {
      const sent = { provider: DEMO, model: model.model, request, headroom: 0, notes: [] };
      return state.store(id, model, sent, demoReply({ ...call, request }, model));
    }
    return options.mode === "batch" && request.kind === "chat" ? batches.add(pending) : this.live.ask(pending);
  }

  get progress(): Progress {
    const { recorder, retries } = this.state;
    return { ...this.counts, retries, cost_usd: usageReport(recorder.paid).cost_usd };
  }

  summary(): RunSummary {
    const { recorder, budget, warnings, stopped } = this.state;
    const total_usage = usageReport(recorder.total);
    return {
      mode: this.options.mode,
      simulated: this.simulated,
      progress: this.progress,
      usage: usageReport(recorder.paid),
      total_usage,
      used: this.state.uses.list(),
      unsettled_usd: budget?.unsettled ?? 0,
      warnings: [...warnings.list(), ...costWarnings(recorder.total)],
      stopped,
      batches: this.parts.batches.waiting(),
      forecast: this.parts.forecaster?.forecast() ?? null,
    };
  }

  close(): Promise<RunSummary> {
    this.closing ??= this.finish();
    return this.closing;
  }

  private async finish(): Promise<RunSummary> {
    try {
      await Promise.allSettled(this.underWay.values());
      this.live.halt();
      // A failure here has been reported as a stop.
      await this.state.saved().catch(() => {});
      this.state.emit({ type: "progress", progress: this.progress });
      await this.parts.batches.submit();
      return this.summary();
    } finally {
      this.options.signal?.removeEventListener("abort", this.interrupt);
      await this.parts.release();
    }
  }
}
