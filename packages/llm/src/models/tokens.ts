import type { Message, Request } from "@sondage/core";
import type { Model } from "./model.ts";

/** A message's role and delimiters; and the preamble that a chat template or a response schema adds. */
const MESSAGE_OVERHEAD = 8;
const PREAMBLE = 100;
const SCHEMA_PREAMBLE = 300;
const IMAGE_TOKENS = 1500;
const MOST_IMAGE_TOKENS = 6000;
/** gpt-4o-mini bills an image as 33 times the tokens that gpt-4o does. */
const MOST_4O_MINI_IMAGE_TOKENS = 50_000;

/** A quick and slightly high estimate, for pacing and caching. */
export function messageTokens({ content, images }: Message): number {
  return Math.ceil(content.length / 3.5) + MESSAGE_OVERHEAD + IMAGE_TOKENS * (images?.length ?? 0);
}

function messagesOf(request: Request): Message[] {
  return request.kind === "chat" ? request.messages : request.inputs.map((content) => ({ role: "user", content }));
}

const schemaText = (request: Request): string =>
  request.kind === "chat" && request.schema ? JSON.stringify(request.schema) : "";

export function roughInputTokens(request: Request): number {
  return messagesOf(request).reduce((sum, message) => sum + messageTokens(message), 0);
}

/** A closer estimate, with a tokeniser's `count`. */
export function likelyInputTokens(request: Request, count: (text: string) => number): number {
  const each = ({ content, images }: Message) => count(content) + 4 + IMAGE_TOKENS * (images?.length ?? 0);
  return messagesOf(request).reduce((sum, message) => sum + each(message), count(schemaText(request)));
}

export const outputLimit = (request: Request): number => (request.kind === "chat" ? (request.max_tokens ?? 0) : 0);

/** The most tokens that a request can be billed for. No tokeniser makes more than one token of a byte. */
export function mostTokens(model: Model, request: Request): { input: number; output: number } {
  const perImage = model.model.includes("gpt-4o-mini") ? MOST_4O_MINI_IMAGE_TOKENS : MOST_IMAGE_TOKENS;
  const schema = schemaText(request);
  let input = PREAMBLE + (schema ? SCHEMA_PREAMBLE + Buffer.byteLength(schema) : 0);
  for (const { content, images } of messagesOf(request)) {
    input += Buffer.byteLength(content) + MESSAGE_OVERHEAD + perImage * (images?.length ?? 0);
  }
  return { input, output: outputLimit(request) };
}
