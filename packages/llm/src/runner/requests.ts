import type { EmbeddingRequest, Reply, Request, Settings } from "@sondage/core";
import { digest } from "../digest.ts";
import type { Target } from "../models/resolve.ts";

/** The study's settings fill what a request leaves unset, but its `max_tokens` wins. */
export function withSettings(request: Request, settings: Settings): Request {
  if (request.kind === "embedding") return request;
  const filled: Request = { kind: "chat", messages: request.messages };
  const values = {
    temperature: request.temperature ?? settings.temperature,
    top_p: request.top_p ?? settings.top_p,
    seed: request.seed ?? settings.seed,
    max_tokens: settings.max_tokens ?? request.max_tokens,
    reasoning_effort: request.reasoning_effort ?? settings.reasoning_effort,
    schema: request.schema,
    logprobs: request.logprobs,
  };
  for (const [name, value] of Object.entries(values)) if (value !== undefined) Object.assign(filled, { [name]: value });
  return filled;
}

/**
 * Names a request as it was asked for, so that what a later release learns about a model costs no stored reply.
 * It is part of the journal's format.
 */
export function requestHash({ provider, model }: Target, request: Request): string {
  if (request.kind === "embedding") return digest(JSON.stringify([provider, model, request.inputs]));
  const { temperature, top_p, seed, max_tokens, reasoning_effort, schema, logprobs } = request;
  const messages = request.messages.map(({ role, content, images = [] }) => [
    role,
    content,
    ...images.map(({ media_type, data }) => [media_type, data]),
  ]);
  const settings = [temperature, top_p, seed, max_tokens, reasoning_effort, schema, logprobs];
  return digest(JSON.stringify([provider, model, messages, settings]));
}

/** Within every provider's limits on one request. */
const EMBEDDING_INPUTS = 100;
const EMBEDDING_CHARACTERS = 250_000;

export function splitEmbedding({ inputs }: EmbeddingRequest): EmbeddingRequest[] {
  const parts: string[][] = [[]];
  let characters = 0;
  for (const input of inputs) {
    const held = parts.at(-1)!.length;
    if (held === EMBEDDING_INPUTS || (held > 0 && characters + input.length > EMBEDDING_CHARACTERS)) {
      parts.push([]);
      characters = 0;
    }
    parts.at(-1)!.push(input);
    characters += input.length;
  }
  return parts.map((each) => ({ kind: "embedding", inputs: each }));
}

export function joinEmbeddings(replies: Reply[]): Reply {
  const sum = (values: (number | null)[]) => (values.includes(null) ? null : values.reduce((a, b) => a! + b!, 0));
  return (
    replies.find(({ embeddings }) => !embeddings) ?? {
      ...replies[0]!,
      usage: { input_tokens: sum(replies.map(({ usage }) => usage.input_tokens)), output_tokens: 0 },
      cost_usd: sum(replies.map(({ cost_usd }) => cost_usd)),
      embeddings: replies.flatMap(({ embeddings }) => embeddings!),
    }
  );
}
