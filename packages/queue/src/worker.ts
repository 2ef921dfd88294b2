import { hostname } from "node:os";
import { InputError, nearest } from "@sondage/core";
import { type CatalogOptions, directTransport, type Fault, listProviders } from "@sondage/llm";
import type { Redis } from "ioredis";
import { Desk } from "./desk.ts";
import { workersChannel } from "./protocol.ts";
import { connectAll, inDatabase, type QueueAddress, shownAddress } from "./redis.ts";

export type WorkerEvent =
  | { type: "ready"; name: string; queue: string; providers: string[] }
  | { type: "answered"; provider: string }
  | { type: "failed"; provider: string; fault: Fault }
  /** It goes on trying to reconnect, and is `ready` again once it has. */
  | { type: "disconnected" }
  | { type: "error"; message: string };

export interface WorkerOptions extends QueueAddress, Pick<CatalogOptions, "env"> {
  /** The providers to serve. Default: each that has a key or an address in the environment or the user's config. */
  providers?: string[];
  /** The most calls in flight to each provider. Below it, the worker finds what the server can use. Default: 512. */
  maxConcurrent?: number;
  onEvent?: (event: WorkerEvent) => void;
}

export interface QueueWorker {
  /** Takes no more jobs, and finishes those in hand. */
  close(): Promise<void>;
}

const ORPHAN_CHECK_MS = 1000;

async function providersToServe({ providers: named, env }: WorkerOptions): Promise<string[]> {
  const known = await listProviders({ env });
  const names = known.map(({ provider }) => provider);
  const wanted = named ?? known.filter(({ configured }) => configured).map(({ provider }) => provider);
  if (wanted.length === 0) {
    throw new InputError(
      "This worker has no provider to serve. Set a key or an address, such as OPENAI_API_KEY or OLLAMA_BASE_URL, " +
        "or name a local server with --providers ollama.",
    );
  }
  const served = [...new Set(wanted.map((name) => name.toLowerCase()))];
  const unknown = served.find((name) => !names.includes(name));
  if (unknown === undefined) return served;
  const guess = nearest(unknown, names);
  const hint = guess ? `Did you mean "${guess}"?` : `The providers are ${names.join(", ")}.`;
  throw new InputError(`There is no provider "${unknown}". ${hint}`);
}

/**
 * Answers the calls of any run on the queue, with this machine's keys and servers, until it is closed.
 * @throws InputError if the queue cannot be used, or a provider is not set up.
 */
export async function startWorker(options: WorkerOptions): Promise<QueueWorker> {
  const { env, maxConcurrent = 512, onEvent = () => {} } = options;
  const queue = shownAddress(options);
  const providers = await providersToServe(options);
  const transport = await directTransport({ env });
  for (const provider of providers) await transport.prepare?.(provider);
  const [redis, presence] = (await connectAll(options, 2, { reconnect: true })) as [Redis, Redis];
  const name = `${hostname()}/${process.pid}`;
  const onError = ({ message }: Error): void => {
    if (redis.status === "ready") onEvent({ type: "error", message });
  };
  const desks = providers.map(
    (provider) =>
      new Desk({
        ...{ provider, name, maxConcurrent, redis, transport, onError },
        onDelivery: (delivery) =>
          onEvent(
            "fault" in delivery ? { type: "failed", provider, fault: delivery.fault } : { type: "answered", provider },
          ),
      }),
  );
  presence.on("message", (_channel, attempt) => {
    for (const desk of desks) desk.callOff(attempt);
  });
  await presence.subscribe(...providers.map((provider) => inDatabase(presence, workersChannel(provider))));
  const orphanCheck = setInterval(() => {
    if (redis.status === "ready") for (const desk of desks) desk.dropOrphans().catch(onError);
  }, ORPHAN_CHECK_MS);

  const ready = (): void => {
    onEvent({ type: "ready", name, queue, providers });
    presence.once("reconnecting", () => onEvent({ type: "disconnected" }));
  };
  ready();
  presence.on("ready", ready);
  return {
    async close() {
      await Promise.all(desks.map((desk) => desk.close()));
      clearInterval(orphanCheck);
      presence.disconnect();
      redis.disconnect();
      await transport.close();
    },
  };
}
