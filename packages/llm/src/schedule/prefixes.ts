import type { Request } from "@sondage/core";
import { digest } from "../digest.ts";
import { messageTokens } from "../models/tokens.ts";

/** No provider caches a shorter prefix. */
const MIN_CACHED_TOKENS = 512;
const REMEMBERED = 50_000;

interface Prefix {
  messages: number;
  calls: number;
  /** Settles when the first call that asked for it to be cached has ended. */
  warm?: Promise<void>;
}

/** How one call takes part in a provider's prompt cache. */
export interface CachePlan {
  /** How many of its first messages it shares with other calls. */
  messages: number;
  /** To be called when the call has ended, however it ended. */
  done(): void;
}

export const UNCACHED: CachePlan = { messages: 0, done() {} };

/** Finds the long prefixes that calls share. A cache entry exists only after a reply, so one call goes ahead. */
export class Prefixes {
  private readonly known = new Map<string, Prefix>();

  /** Notes a request's prefixes. Those that are long enough to cache are returned, shortest first. */
  register(model: string, request: Request): Prefix[] {
    if (request.kind !== "chat") return [];
    if (this.known.size > REMEMBERED) this.known.clear();
    const prefixes: Prefix[] = [];
    let tokens = 0;
    let id = model;
    let hashed = 0;
    for (const [index, message] of request.messages.entries()) {
      tokens += messageTokens(message);
      if (tokens < MIN_CACHED_TOKENS) continue;
      while (hashed <= index) id = digest(id + JSON.stringify(request.messages[hashed++]));
      const prefix = this.known.get(id) ?? { messages: index + 1, calls: 0 };
      prefix.calls++;
      this.known.set(id, prefix);
      prefixes.push(prefix);
    }
    return prefixes;
  }

  /** The longest of them that another call shares, once the calls made alongside have been registered. */
  async shared(prefixes: Prefix[]): Promise<Prefix | undefined> {
    await new Promise((resolve) => setImmediate(resolve));
    return prefixes.findLast(({ calls }) => calls > 1);
  }

  /** Waits until the shared prefix is in the cache, unless this call is the one to put it there. */
  async plan(prefixes: Prefix[]): Promise<CachePlan> {
    const prefix = await this.shared(prefixes);
    if (!prefix) return UNCACHED;
    const plan = { ...UNCACHED, messages: prefix.messages };
    if (prefix.warm) await prefix.warm;
    else prefix.warm = new Promise((resolve) => (plan.done = resolve));
    return plan;
  }
}
