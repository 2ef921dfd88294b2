import type { Reply, Request } from "@sondage/core";

/** One attempt at one call, as plain JSON. It holds no key and no address. */
export interface Job {
  /** The same for every attempt at a call. */
  id: string;
  provider: string;
  model: string;
  /** To be sent exactly as it is. */
  request: Request;
  /** How many of the first messages other calls share, for the provider to cache. */
  cache_messages: number;
}

/** A reply before the runner has priced it. */
export interface Answer extends Omit<Reply, "provider" | "model" | "cost_usd"> {
  /** The cost, where the provider states it. */
  cost_usd?: number;
  /** The model reasoned before it answered. */
  reasoned?: boolean;
}

export type OptionalSetting = "temperature" | "top_p" | "seed" | "reasoning_effort" | "logprobs" | "schema";

/**
 * Why there is no answer. `network`, `timeout`, `server`, `overloaded` and `rate` may pass. `auth`, `billing` and
 * `model` will not. The request must change after `setting` and `starved` (reasoning used up the output limit).
 * `request` is a refusal whose reason is not recognised.
 */
export type FaultKind =
  | "network"
  | "timeout"
  | "server"
  | "overloaded"
  | "rate"
  | "auth"
  | "billing"
  | "model"
  | "setting"
  | "starved"
  | "request";

export interface Fault {
  kind: FaultKind;
  message: string;
  setting?: OptionalSetting;
  retry_after_ms?: number;
  /** The provider may have done the work, and charged for it. */
  maybe_billed?: boolean;
}

export type Resource = "requests" | "tokens" | "input_tokens" | "output_tokens";

/** A provider's statement of what is left of one allowance. */
export interface Allowance {
  resource: Resource;
  remaining: number;
  limit?: number;
  reset_ms?: number;
}

export type Delivery = ({ answer: Answer } | { fault: Fault }) & { allowances?: Allowance[] };

/**
 * Carries one attempt to a provider. Scheduling, retries, money and the journal stay with the runner, so they hold
 * wherever the attempts are made.
 */
export interface Transport {
  /** Every failure is a `fault`. Once `signal` aborts, it settles promptly. */
  send(job: Job, signal: AbortSignal): Promise<Delivery>;
  /** Called before the first job for a provider. It throws an `InputError` if none can succeed. */
  prepare?(provider: string): Promise<void>;
  close(): Promise<void>;
}
