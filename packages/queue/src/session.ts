import { randomUUID } from "node:crypto";
import type { Delivery, Job } from "@sondage/llm";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import {
  inboxKey,
  lost,
  type Order,
  PREFIX,
  queueName,
  type Result,
  sessionChannel,
  workersChannel,
} from "./protocol.ts";
import { connectAll, countListeners, inDatabase, type QueueAddress, shownAddress } from "./redis.ts";

interface Attempt {
  job: Job;
  settle(delivery: Delivery): void;
}

/** One provider's queue, and the attempts that will be added to it together. */
interface Route {
  queue: Queue<Order>;
  workers: number;
  unsent: string[];
}

const ROLL_CALL_MS = 1000;
/** Roll calls that Redis may leave unanswered before its connection is taken for dead. */
const MOST_MISSED = 15;
const RESULTS_AT_ONCE = 500;

/**
 * A run's link to the workers, for as long as its connections last. Redis is trusted with nothing across a break:
 * every open attempt then fails, the runner asks again in a new session, and workers drop the old one's jobs.
 */
export class Session {
  ended = false;
  private readonly id = randomUUID();
  private readonly attempts = new Map<string, Attempt>();
  private readonly routes = new Map<string, Route>();
  private readonly rollCalls = setInterval(() => void this.callRoll(), ROLL_CALL_MS);
  private sent = 0;
  private missed = 0;

  private constructor(
    private readonly shown: string,
    private readonly commands: Redis,
    private readonly reader: Redis,
    private readonly presence: Redis,
  ) {
    for (const redis of [commands, reader, presence]) redis.once("close", () => this.end());
  }

  static async open(address: QueueAddress): Promise<Session> {
    const [commands, reader, presence] = (await connectAll(address, 3)) as [Redis, Redis, Redis];
    const session = new Session(shownAddress(address), commands, reader, presence);
    await presence.subscribe(inDatabase(presence, sessionChannel(session.id))).catch(session.end);
    session.read().catch(session.end);
    return session;
  }

  noWorker(provider: string): string {
    return `No worker for ${provider} is on the queue at ${this.shown}`;
  }

  async countWorkers(provider: string): Promise<number> {
    const route = this.route(provider);
    route.workers = await countListeners(this.commands, workersChannel(provider));
    return route.workers;
  }

  async send(job: Job, signal: AbortSignal): Promise<Delivery> {
    const route = this.route(job.provider);
    if (route.workers === 0) await this.countWorkers(job.provider).catch(this.end);
    if (this.ended) return lost(`Lost the connection to the queue at ${this.shown}`, false);
    if (route.workers === 0) return lost(this.noWorker(job.provider), false);
    if (signal.aborted) return lost("The call was called off", false);
    const id = `${this.id}-${this.sent++}`;
    const callOff = () => this.callOff(id, "The call was called off");
    signal.addEventListener("abort", callOff);
    if (route.unsent.push(id) === 1) setImmediate(() => this.dispatch(route).catch(this.end));
    const delivery = await new Promise<Delivery>((settle) => this.attempts.set(id, { job, settle }));
    signal.removeEventListener("abort", callOff);
    return delivery;
  }

  /** Closes the connections, and fails every open attempt. */
  readonly end = (cause?: unknown): void => {
    if (this.ended) return;
    this.ended = true;
    clearInterval(this.rollCalls);
    const why = cause instanceof Error ? ` (${cause.message})` : "";
    const delivery = lost(`Lost the connection to the queue at ${this.shown}${why}`, true);
    for (const id of this.attempts.keys()) this.settle(id, delivery);
    for (const redis of [this.commands, this.reader, this.presence]) redis.disconnect();
  };

  private route(provider: string): Route {
    let route = this.routes.get(provider);
    if (!route) {
      const queue = new Queue<Order>(queueName(provider), {
        connection: this.commands,
        prefix: PREFIX,
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
        streams: { events: { maxLen: 100 } },
      });
      route = { queue: queue.on("error", this.end), workers: 0, unsent: [] };
      this.routes.set(provider, route);
    }
    return route;
  }

  private async dispatch({ queue, unsent }: Route): Promise<void> {
    const jobs = unsent.splice(0).flatMap((jobId) => {
      const job = this.attempts.get(jobId)?.job;
      return job ? [{ name: "call", data: { session: this.id, job }, opts: { jobId } }] : [];
    });
    if (jobs.length > 0) await queue.addBulk(jobs);
  }

  private async read(): Promise<void> {
    const key = inboxKey(this.id);
    while (!this.ended) {
      const [first, more] = await Promise.all([this.reader.blpop(key, 0), this.reader.lpop(key, RESULTS_AT_ONCE)]);
      for (const json of [first![1], ...(more ?? [])]) {
        const { attempt, delivery }: Result = JSON.parse(json);
        this.settle(attempt, delivery);
      }
    }
  }

  private settle(id: string, delivery: Delivery): void {
    this.attempts.get(id)?.settle(delivery);
    this.attempts.delete(id);
  }

  /** Takes an attempt off the queue, or away from the worker that has it. */
  private callOff(id: string, reason: string): void {
    const provider = this.attempts.get(id)?.job.provider;
    if (provider === undefined) return;
    this.settle(id, lost(reason, true));
    this.route(provider)
      .queue.remove(id)
      .then((removed) => removed || this.commands.publish(inDatabase(this.commands, workersChannel(provider)), id))
      .catch(this.end);
  }

  /** Notices that the last worker has left, since no other is then there to report its jobs lost. */
  private async callRoll(): Promise<void> {
    if (++this.missed > MOST_MISSED) return this.end(new Error("it has stopped answering"));
    try {
      for (const provider of this.routes.keys()) {
        if ((await this.countWorkers(provider)) > 0) continue;
        for (const [id, { job }] of this.attempts) {
          if (job.provider === provider) this.callOff(id, this.noWorker(provider));
        }
      }
      this.missed = 0;
    } catch (error) {
      this.end(error);
    }
  }
}
