import type { IncomingHttpHeaders } from "node:http";
import type { JsonSchema, Message, TokenChoice, Usage } from "@sondage/core";

/** A request as a script sees it, in the same form for both protocols. */
export interface ServerRequest {
  /** Its place among the requests that reached the script, from 0. */
  index: number;
  protocol: "openai" | "anthropic";
  kind: "chat" | "embedding";
  /** It is a line of a batch. */
  batch: boolean;
  path: string;
  headers: IncomingHttpHeaders;
  /** The JSON exactly as it arrived. */
  body: Record<string, unknown>;
  model: string;
  /** The system prompt comes first. Embedding inputs are user messages. */
  messages: Pick<Message, "role" | "content">[];
  /** The text of the last message. */
  prompt: string;
  /** The text of all the messages. */
  text: string;
  schema: JsonSchema | undefined;
}

export interface ServerReply {
  text?: string;
  finish?: "stop" | "length" | "refusal";
  /** Reasoning that comes apart from the text. */
  reasoning?: string;
  /** Default: a token for every four characters. `null` leaves the counts out. */
  usage?: Partial<Usage> | null;
  logprobs?: TokenChoice[];
  embeddings?: number[][];
  /** The model that says it answered. */
  model?: string;
  /** Answers with this HTTP status and an error in the protocol's form. With 200, an error inside a success. */
  status?: number;
  error?: { message?: string } & Record<string, unknown>;
  /** Sent as it is, in place of any of the above. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Drops the connection, never answers, sends half of the body and stalls, or sends half of it and ends. */
  fault?: "reset" | "stall" | "stall-body" | "truncate";
  delayMs?: number;
}

/** The reply's text, or a fuller reply. With `undefined`, the demo model fills the schema or writes a remark. */
export type ServerScript = (
  request: ServerRequest,
) => string | ServerReply | undefined | Promise<string | ServerReply | undefined>;
