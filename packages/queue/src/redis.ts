import { InputError } from "@sondage/core";
import { Redis } from "ioredis";

export interface QueueAddress {
  /** `redis://[user:password@]host[:port][/database]`, or `rediss://` for TLS. */
  url: string;
  /** For a URL that has none. */
  password?: string;
}

const RECONNECT_MS = 250;
const CONNECT_MS = 10_000;

/** The address without its password, for messages. */
export function shownAddress({ url }: QueueAddress): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^rediss?:$/.test(parsed.protocol) || !parsed.host || !/^\/?\d*$/.test(parsed.pathname)) {
    throw new InputError("The queue must be an address such as redis://localhost:6379, or rediss://… for TLS.");
  }
  return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
}

/** Channels are common to all of a server's databases, so each one's name must say which it is about. */
export const inDatabase = (redis: Redis, channel: string): string => `${channel}@${redis.options.db ?? 0}`;

export async function countListeners(redis: Redis, channel: string): Promise<number> {
  const [, count] = await redis.pubsub("NUMSUB", inDatabase(redis, channel));
  return Number(count);
}

/**
 * Opens a connection. With `reconnect`, one that has worked is restored for ever, and commands wait for it.
 * @throws InputError if the server cannot be used now.
 */
async function connect(address: QueueAddress, { reconnect = false } = {}): Promise<Redis> {
  const shown = shownAddress(address);
  let worked = false;
  let failure: Error | undefined;
  const redis = new Redis(address.url, {
    ...(address.password && { password: address.password }),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    keepAlive: CONNECT_MS,
    // The default leaves a timer that holds the process for two seconds after a connection has already closed.
    disconnectTimeout: 0,
    retryStrategy: () => (reconnect && worked ? RECONNECT_MS : null),
  });
  redis.on("error", (error) => (failure ??= error));
  // Something other than Redis may accept the connection and say nothing.
  const silence = setTimeout(() => redis.disconnect(), CONNECT_MS);
  try {
    await redis.connect();
    await redis.ping();
    if (failure) throw failure;
  } catch (error) {
    redis.disconnect();
    const { message, code } = (failure ?? error) as Error & { code?: string };
    const remedy = /NOAUTH|WRONGPASS/.test(message)
      ? "Give its password in the address, or in SONDAGE_QUEUE_PASSWORD."
      : "Check the address, and that Redis or Valkey is running there.";
    throw new InputError(`Cannot use the queue at ${shown} (${message || code}). ${remedy}`);
  } finally {
    clearTimeout(silence);
  }
  worked = true;
  return redis;
}

/** Opens several connections, or none. */
export async function connectAll(address: QueueAddress, count: number, options = {}): Promise<Redis[]> {
  const opened: Redis[] = [];
  try {
    while (opened.length < count) opened.push(await connect(address, options));
    return opened;
  } catch (error) {
    for (const redis of opened) redis.disconnect();
    throw error;
  }
}
