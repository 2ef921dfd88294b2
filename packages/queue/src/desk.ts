import { setTimeout as sleep } from "node:timers/promises";
import { ConcurrencyWindow, type Delivery, type Fault, type Job, type Transport } from "@sondage/llm";
import { type Job as QueuedJob, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { inboxKey, lost, type Order, orderSchema, PREFIX, queueName, type Result, sessionChannel } from "./protocol.ts";
import { countListeners } from "./redis.ts";

export interface DeskOptions {
  provider: string;
  /** The worker's name, for the run's messages. */
  name: string;
  maxConcurrent: number;
  redis: Redis;
  transport: Transport;
  onDelivery(delivery: Delivery): void;
  onError(error: Error): void;
}

/** One call at work and one behind it. Any more would wait here while another worker's server stood idle. */
const GAIN = 2;
const INBOX_SECONDS = 600;
/** A worker that has died is noticed by the others within about ten seconds. */
const LOCKS = { lockDuration: 6000, lockRenewTime: 2000, stalledInterval: 2000, maxStalledCount: 100 };
/** A rest outlasts the wait between a run's first probes, so that another worker gets one before the run gives up. */
const REST = { firstMs: 150, longestMs: 3000 };
const SERVER_FAULTS: Fault["kind"][] = ["network", "server", "overloaded"];

/** A worker's work for one provider. It takes as many jobs at once as that provider's server shows it can use. */
export class Desk {
  private readonly worker: Worker<Order>;
  private readonly window = new ConcurrencyWindow(GAIN);
  private readonly held = new Map<string, { session: string; controller: AbortController }>();
  private failures = 0;

  constructor(private readonly options: DeskOptions) {
    this.worker = new Worker<Order>(queueName(options.provider), (queued) => this.take(queued), {
      ...LOCKS,
      connection: options.redis,
      prefix: PREFIX,
      concurrency: this.room,
      drainDelay: 1,
      runRetryDelay: 250,
    });
    this.worker.on("error", options.onError);
  }

  private get room(): number {
    return this.failures > 1 ? 1 : Math.min(this.options.maxConcurrent, this.window.size);
  }

  callOff(attempt: string): void {
    this.held.get(attempt)?.controller.abort();
  }

  /** Lets go of the calls of runs that have ended. They have no deadline but their run's. */
  async dropOrphans(): Promise<void> {
    for (const session of new Set([...this.held.values()].map((each) => each.session))) {
      if (await this.isWanted(session)) continue;
      for (const each of this.held.values()) if (each.session === session) each.controller.abort();
    }
  }

  /** Finishes the calls in hand, unless Redis is out of reach and their results have nowhere to go. */
  async close(): Promise<void> {
    const cutOff = this.options.redis.status !== "ready";
    if (cutOff) for (const attempt of this.held.keys()) this.callOff(attempt);
    await this.worker.close(cutOff);
  }

  private async isWanted(session: string): Promise<boolean> {
    return (await countListeners(this.options.redis, sessionChannel(session))) > 0;
  }

  private async take({ id, data, attemptsStarted }: QueuedJob<Order>): Promise<void> {
    const { session, job } = orderSchema.parse(data) as unknown as Order;
    const attempt = id!;
    // BullMQ hands on the jobs of a worker that died. Sending one again is the run's choice, since it holds the money.
    if (attemptsStarted > 1) return this.reply(session, attempt, lost("A worker was lost in mid-call", true));
    const controller = new AbortController();
    this.held.set(attempt, { session, controller });
    try {
      if (!(await this.isWanted(session))) return;
      const delivery = await this.send(job, controller.signal);
      if (controller.signal.aborted) return;
      this.options.onDelivery(delivery);
      await this.reply(session, attempt, this.signed(delivery));
    } finally {
      this.held.delete(attempt);
    }
    // A server that is down fails at once, so without a rest this worker would take every job from the others.
    if (this.failures > 1) await sleep(Math.min(REST.longestMs, REST.firstMs * 2 ** this.failures));
  }

  private async send(job: Job, signal: AbortSignal): Promise<Delivery> {
    const { provider, transport } = this.options;
    const [start, inFlight] = [performance.now(), this.held.size];
    const delivery = await transport
      .send({ ...job, provider }, signal)
      .catch((error: Error): Delivery => ({ fault: { kind: "request", message: error.message } }));
    if ("fault" in delivery) {
      if (SERVER_FAULTS.includes(delivery.fault.kind) && !signal.aborted) this.failures++;
      if (this.failures > 1) this.window.halve();
    } else if (delivery.answer.finish !== "rejected") {
      this.failures = 0;
      const outputLimit = job.request.kind === "chat" ? (job.request.max_tokens ?? 0) : 0;
      this.window.answered(performance.now() - start, inFlight, outputLimit);
    }
    this.worker.concurrency = this.room;
    return delivery;
  }

  /** Says where a fault happened. A network fault's own message holds the server's address, which stays here. */
  private signed(delivery: Delivery): Delivery {
    if (!("fault" in delivery)) return delivery;
    const { fault } = delivery;
    const what = fault.kind === "network" ? "no connection to its server; see its log" : fault.message;
    return { ...delivery, fault: { ...fault, message: `On worker ${this.options.name}: ${what}` } };
  }

  private async reply(session: string, attempt: string, delivery: Delivery): Promise<void> {
    const key = inboxKey(session);
    const result: Result = { attempt, delivery };
    await this.options.redis.pipeline().rpush(key, JSON.stringify(result)).expire(key, INBOX_SECONDS).exec();
  }
}
