import type { Key, Request } from "@sondage/core";
import type { UsageReport } from "../usage.ts";
import type { RunWarning } from "../warning.ts";
import type { Mode } from "./options.ts";
import type { ModelUse } from "./use.ts";

export interface Progress {
  /** Calls that this runner got a new reply to. In dry mode, the calls that it would make. */
  done: number;
  /** Calls answered from the journal. */
  replayed: number;
  /** Calls that were sent and left unanswered. */
  failed: number;
  /** Calls that were not sent. */
  parked: number;
  /** Calls, new or replayed, that asked again after an unusable reply. */
  asked_again: number;
  /** Attempts that failed or had to be changed. */
  retries: number;
  /** What this runner has spent; `null` once any cost is unknown. */
  cost_usd: number | null;
}

/**
 * Why calls were left unsent: the spending `cap`, the call `limit`, an `interrupted` run, a refused key (`auth`), no
 * credit (`billing`), an unknown `model`, an `unavailable` server, or a journal that cannot be written (`storage`).
 */
export interface Stop {
  reason: "cap" | "limit" | "interrupted" | "auth" | "billing" | "model" | "unavailable" | "storage";
  /** What happened and what to do, for the user. */
  message: string;
}

export type RunEvent =
  /** At most ten times a second, and once on closing. */
  | { type: "progress"; progress: Progress }
  /** A model's rate limit or outage holds all of its calls back for five seconds or more. */
  | { type: "waiting"; model: string; seconds: number; reason: string }
  | { type: "stopped"; stop: Stop }
  /** In dry mode, each request that would be sent. */
  | { type: "planned"; call: PlannedCall };

export interface PlannedCall {
  key: Key;
  provider: string;
  model: string;
  request: Request;
}

export interface ForecastFigures {
  /** New calls, if every first reply can be used. */
  calls: number;
  /** Estimates, from the prompts and the demo model's replies. */
  input_tokens: number;
  output_tokens: number;
  /** `low` prices the estimates; `high`, a quarter more input and every output limit used up. `null` if unpriced. */
  cost_usd: { low: number; high: number } | null;
}

export interface Forecast extends ForecastFigures {
  by_model: (ForecastFigures & { provider: string; model: string })[];
  /** The first fifty, exactly as they would be sent. The `planned` event gives all of them. */
  requests: PlannedCall[];
}

/** A batch that the journal is waiting for, or that has just ended. */
export interface BatchStatus {
  /** The provider's id; `null` while it is uncertain whether the provider received the batch. */
  id: string | null;
  provider: string;
  model: string;
  calls: number;
  /** How many of them the provider has dealt with. */
  finished: number;
  /** The provider's own word, such as `in_progress`, or `unconfirmed`. */
  status: string;
  /** It is over, and its replies are in the journal. */
  ended: boolean;
  submitted_at: string;
}

export interface RunSummary {
  mode: Mode;
  /** Some reply came from the demo model. */
  simulated: boolean;
  progress: Progress;
  /** What this runner paid for. */
  usage: UsageReport;
  /** What the journal has paid for in all, over every run. */
  total_usage: UsageReport;
  used: ModelUse[];
  /** Set aside under a cap for attempts that may have been billed but were never answered. The cap counts it. */
  unsettled_usd: number;
  warnings: RunWarning[];
  /** `null` when nothing stopped the run. */
  stopped: Stop | null;
  /** The batches that are still waiting. */
  batches: BatchStatus[];
  /** Only in dry mode. */
  forecast: Forecast | null;
}
