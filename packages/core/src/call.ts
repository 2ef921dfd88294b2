import type { Hint } from "./hint.ts";
import type { Key } from "./random.ts";

/** A JSON Schema, as plain data. */
export type JsonSchema = Record<string, unknown>;

export interface Image {
  media_type: "image/png" | "image/jpeg" | "image/webp" | "image/gif";
  /** Base64. */
  data: string;
}

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
  images?: Image[];
}

/** Sampling settings. One that is absent is not sent. */
export interface Settings {
  temperature?: number;
  top_p?: number;
  seed?: number;
  /** The limit on the visible reply. The runner adds room for reasoning, and sets one when this is absent. */
  max_tokens?: number;
  reasoning_effort?: string;
}

export interface ChatRequest extends Settings {
  kind: "chat";
  messages: Message[];
  /**
   * Asks for JSON of this shape where the model can. Local servers often ignore it, so the prompt must stand without
   * it and the reply is always checked. Providers compile and cache each schema: keep it the same for every persona.
   */
  schema?: JsonSchema;
  /** Asks for this many of the likeliest tokens at each position. */
  logprobs?: number;
}

export interface EmbeddingRequest {
  kind: "embedding";
  inputs: string[];
}

export type Request = ChatRequest | EmbeddingRequest;

export interface Call {
  /** Unique within a run. The reply is stored under the key and the request, so two identical personas both answer. */
  key: Key;
  /** `provider:id`, an alias or a bare id; the runner's own when absent. */
  model?: string;
  request: Request;
  /** For the demo model and dry runs. Never sent, hashed or stored. */
  hint?: Hint;
  /** It asks again after an unusable reply, and so adds to the calls that were planned. */
  again?: boolean;
}

/** `input_tokens` includes those read from and written to a cache, and `output_tokens` includes reasoning. */
export interface Usage {
  input_tokens: number | null;
  output_tokens: number | null;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
  reasoning_tokens?: number;
}

export interface TokenChoice {
  token: string;
  /** The likeliest tokens at this position. */
  top: { token: string; logprob: number }[];
}

/** A final answer to a call: it is stored, and never asked for again. */
export interface Reply {
  /** The visible reply as received, without reasoning. For a rejection, the provider's reason. */
  text: string;
  /** `length`: cut off by the output limit. `rejected`: the provider will never accept this request. */
  finish: "stop" | "length" | "refusal" | "rejected";
  provider: string;
  /** The id that was asked for, without its provider. */
  model: string;
  /** The id that the provider says answered. */
  served_model?: string;
  usage: Usage;
  cost_usd: number | null;
  logprobs?: TokenChoice[];
  embeddings?: number[][];
}

/** What a workflow may need to know about a model before it asks. */
export interface ModelInfo {
  provider: string;
  /** The id without its provider, with any alias resolved. */
  model: string;
  /** Tokens of input and output that one request can hold; a cautious figure when unknown. */
  context_tokens: number;
  /** Set when its provider is known to have no embeddings. */
  embeds?: false;
}

/** The offline, simulated model, and its provider. */
export const DEMO = "demo";

/** `provider:id`, or just `demo`. */
export const modelName = ({ provider, model }: Pick<ModelInfo, "provider" | "model">): string =>
  provider === DEMO && model === DEMO ? DEMO : `${provider}:${model}`;

/** All that a workflow sees of providers, retries, budgets, batches and storage. */
export interface Runner {
  /**
   * The stored reply to this call, or else a new one, which is stored before it is returned.
   * @throws Parked when it cannot be answered now. Leave that to `fanOut`.
   */
  ask(call: Call): Promise<Reply>;
  /** Describes a model; the runner's own when absent. */
  describe(model?: string): ModelInfo;
  /** How many tasks to keep in progress so that the runner always has calls to send. */
  readonly width: number;
}
