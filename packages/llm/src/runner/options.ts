import { checked, type Settings, settingsSchema } from "@sondage/core";
import { z } from "zod";
import type { Journal } from "../journal/journal.ts";
import type { CatalogOptions } from "../models/catalog.ts";
import { type Price, priceSchema } from "../models/prices.ts";
import type { Transport } from "../wire/transport.ts";
import type { RunEvent } from "./summary.ts";

/**
 * Every mode replays what the journal holds. Other calls are sent (`live`), gathered and submitted by `close` to the
 * provider's batch API (`batch`), parked (`offline`), or counted and answered by the demo model, unstored (`dry`).
 */
export type Mode = "live" | "batch" | "offline" | "dry";

export interface RunnerOptions extends CatalogOptions {
  /** For calls that name none: `provider:id`, an alias, a bare id, or `demo`. */
  model: string;
  /** The other models that calls will name, so that a missing key or price refuses the start. */
  models?: string[];
  /** A path; an open journal, which `close` leaves open; or nothing, to keep replies in memory. */
  journal?: string | Journal;
  /** Default: `live`. */
  mode?: Mode;
  /** They fill what a request leaves unset, but `max_tokens` here wins over a request's. */
  settings?: Settings;
  /** Dollars per million tokens: one price for `model`, or prices by model. They win over the published ones. */
  prices?: Price | Record<string, Price>;
  /** A hard cap in dollars on what the journal has paid for in all, over every run. */
  maxCost?: number;
  /** In place of `maxCost`: a hard cap on what this runner adds. Only `maxCalls` limits a model with no known price. */
  allowance?: number;
  /** The most new calls that this runner makes. Retries and replays do not count. */
  maxCalls?: number;
  /** The most calls in flight, over all models. Below it, the runner finds each model's own limit. Default: 512. */
  maxConcurrent?: number;
  /** One deadline for every attempt. Default: `SONDAGE_TIMEOUT` seconds, or else learned from the server's latency. */
  timeoutMs?: number;
  /** The wait before the first retry; later ones double. Default: 100. */
  retryDelayMs?: number;
  /** In dry mode, forecast at the batch API's prices. */
  batchPrices?: boolean;
  /** Stops the run: no more is sent, and calls in flight have `graceMs` to be answered and stored. */
  signal?: AbortSignal;
  /** Default: five seconds. */
  graceMs?: number;
  onEvent?: (event: RunEvent) => void;
  /** Carries attempts to the providers in place of the SDKs in this process. `close` leaves it open. */
  transport?: Transport;
}

const limitsSchema = z.object({
  model: z.string(),
  mode: z.enum(["live", "batch", "offline", "dry"]).default("live"),
  settings: settingsSchema.default({}),
  prices: z.union([priceSchema, z.record(z.string(), priceSchema)]).default({}),
  maxCost: z.number().min(0).optional(),
  allowance: z.number().min(0).optional(),
  maxCalls: z.int().min(0).optional(),
  maxConcurrent: z.int().positive().default(512),
  timeoutMs: z.number().positive().optional(),
  retryDelayMs: z.number().positive().default(100),
  graceMs: z.number().min(0).default(5000),
});

export type CheckedOptions = Omit<RunnerOptions, "prices"> &
  Omit<z.output<typeof limitsSchema>, "prices"> & { prices: [string, Price][] };

export function checkOptions(options: RunnerOptions): CheckedOptions {
  const finite = (limit: number | undefined) => (limit === Number.POSITIVE_INFINITY ? undefined : limit);
  const given = { ...options, maxCalls: finite(options.maxCalls), maxCost: finite(options.maxCost) };
  const limits = checked(limitsSchema, given, "The runner's options");
  const seconds = (options.env ?? process.env).SONDAGE_TIMEOUT;
  if (seconds) limits.timeoutMs ??= 1000 * checked(z.coerce.number().positive(), seconds, "SONDAGE_TIMEOUT (seconds)");
  const single = priceSchema.safeParse(limits.prices).data;
  const prices = Object.entries(single ? { [limits.model]: single } : (limits.prices as Record<string, Price>));
  return { ...given, ...limits, prices };
}
