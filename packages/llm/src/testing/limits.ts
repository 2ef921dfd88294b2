import type { ServerRequest } from "./script.ts";

export interface RateLimit {
  /** How fast the bucket refills. */
  perSecond: number;
  /** How much it holds. Default: one second's worth. */
  burst?: number;
  /** What it counts. A request's tokens are a quarter of its characters, and its output limit. Default: requests. */
  resource?: "requests" | "tokens";
  /** Whether responses say what is left. Default: true. */
  headers?: boolean;
}

/** A token bucket. The function that it returns draws for a request, if it can, and gives the response's headers. */
export function tokenBucket({ perSecond, burst = perSecond, resource = "requests", headers: told = true }: RateLimit) {
  let level = burst;
  let at = performance.now();
  return ({ protocol, text, body }: Omit<ServerRequest, "index">) => {
    const now = performance.now();
    level = Math.min(burst, level + ((now - at) / 1000) * perSecond);
    at = now;
    const output = Number(body.max_tokens ?? body.max_completion_tokens ?? 0);
    const cost = resource === "requests" ? 1 : Math.ceil(text.length / 4) + output;
    const allowed = level >= cost;
    if (allowed) level -= cost;
    const resetMs = Math.ceil(((burst - level) / perSecond) * 1000);
    const anthropic = protocol === "anthropic";
    const reset = anthropic ? new Date(Date.now() + resetMs).toISOString() : `${resetMs}ms`;
    const headers: Record<string, string> = allowed ? {} : { "retry-after": "1" };
    for (const [field, value] of told ? Object.entries({ limit: burst, remaining: Math.floor(level), reset }) : []) {
      headers[anthropic ? `anthropic-ratelimit-${resource}-${field}` : `x-ratelimit-${field}-${resource}`] = `${value}`;
    }
    return { allowed, headers };
  };
}

/** Lets `slots` tasks run at once, and the rest in their turn. */
export function slotted(slots: number) {
  const waiting: (() => void)[] = [];
  let free = slots;
  return async <T>(task: () => Promise<T>): Promise<T> => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
