import type { ResponseHeaders } from "./http.ts";
import type { Allowance, Resource } from "./transport.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A later reset is no delay, but a time written as a number. */
const LATEST_RESET_MS = 31 * 24 * UNIT_MS.h!;

/** Milliseconds, for `1.5` (seconds), `2m59.56s`, `577ms` or a date. The server's own date spares us a wrong clock. */
export function delayOf(value: unknown, { date }: ResponseHeaders = {}): number | undefined {
  if (typeof value !== "string" || value === "" || value.length > 40) return undefined;
  if (/^[\d.]+$/.test(value)) return numberOf(value) && Number(value) * 1000;
  if (/^[\d.hms]+$/.test(value)) {
    const parts = [...value.matchAll(/([\d.]+)(ms|s|m|h)/g)];
    return parts.length ? numberOf(parts.reduce((ms, [, n, unit]) => ms + Number(n) * UNIT_MS[unit!]!, 0)) : undefined;
  }
  return numberOf(Math.max(0, Date.parse(value) - (Date.parse(String(date)) || Date.now())));
}

function numberOf(value: unknown): number | undefined {
  const number = value === undefined || value === "" ? Number.NaN : Number(value);
  // Azure writes -1 for an allowance that it does not track.
  return Number.isFinite(number) && number >= 0 ? number : undefined;
}

export function retryAfter(headers: ResponseHeaders): number | undefined {
  return numberOf(headers["retry-after-ms"]) ?? delayOf(headers["retry-after"], headers);
}

const FIELDS = ["remaining", "limit", "reset"];
const HEADERS: [Resource, string[]][] = [
  ...(["requests", "tokens"] as const).map((resource): [Resource, string[]] => [
    resource,
    FIELDS.map((field) => `x-ratelimit-${field}-${resource}`),
  ]),
  ...(["requests", "tokens", "input_tokens", "output_tokens"] as const).map((resource): [Resource, string[]] => [
    resource,
    FIELDS.map((field) => `anthropic-ratelimit-${resource.replace("_", "-")}-${field}`),
  ]),
];

export function allowancesOf(headers: ResponseHeaders): Allowance[] {
  const allowances: Allowance[] = [];
  for (const [resource, names] of HEADERS) {
    const remaining = numberOf(headers[names[0]!]);
    if (remaining === undefined) continue;
    const reset = delayOf(headers[names[2]!], headers);
    allowances.push({
      resource,
      remaining,
      limit: numberOf(headers[names[1]!]),
      reset_ms: reset !== undefined && reset <= LATEST_RESET_MS ? reset : undefined,
    });
  }
  return allowances;
}
