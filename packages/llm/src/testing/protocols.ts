import type { IncomingHttpHeaders } from "node:http";
import type { JsonSchema, Message } from "@sondage/core";
import { demoReply, hashedEmbedding } from "../demo/demo.ts";
import type { ServerReply, ServerRequest } from "./script.ts";

type Content = string | { text?: string }[];

interface WireRequest extends Record<string, unknown> {
  model?: string;
  system?: Content;
  messages?: { role: Message["role"]; content: Content }[];
  input?: string | string[];
  response_format?: { json_schema?: { schema?: JsonSchema } };
  output_config?: { format?: { schema?: JsonSchema } };
}

const textOf = (content: Content): string =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");

export function readRequest(
  path: string,
  headers: IncomingHttpHeaders,
  body: WireRequest,
): Omit<ServerRequest, "index" | "batch"> {
  const messages = [
    ...(body.system ? [{ role: "system" as const, content: body.system }] : []),
    ...(body.messages ?? []),
    ...[body.input ?? []].flat().map((content) => ({ role: "user" as const, content })),
  ].map(({ role, content }) => ({ role, content: textOf(content) }));
  return {
    protocol: path.endsWith("/messages") ? "anthropic" : "openai",
    kind: path.endsWith("/embeddings") ? "embedding" : "chat",
    path,
    headers,
    body,
    model: body.model ?? "",
    messages,
    prompt: messages.at(-1)?.content ?? "",
    text: messages.map(({ content }) => content).join("\n"),
    schema: body.response_format?.json_schema?.schema ?? body.output_config?.format?.schema,
  };
}

function demoText({ messages, schema, text }: ServerRequest): string {
  return demoReply({ key: [text], request: { kind: "chat", messages, schema } }).text;
}

function usageOf(request: ServerRequest, text: string, { usage }: ServerReply) {
  if (usage === null) return undefined;
  return {
    input: usage?.input_tokens ?? Math.ceil(request.text.length / 4),
    output: usage?.output_tokens ?? Math.ceil(text.length / 4),
    read: usage?.cache_read_tokens ?? 0,
    written: usage?.cache_write_tokens ?? 0,
    reasoning: usage?.reasoning_tokens ?? 0,
  };
}

function completion(request: ServerRequest, text: string, reply: ServerReply) {
  const usage = usageOf(request, text, reply);
  const said = reply.finish === "refusal" ? { content: null, refusal: text } : { content: text };
  const tokens = reply.logprobs?.map(({ token, top }) => ({ token, logprob: top[0]?.logprob, top_logprobs: top }));
  return {
    id: `chatcmpl-${request.index}`,
    object: "chat.completion",
    created: 0,
    model: reply.model ?? request.model,
    choices: [
      {
        index: 0,
        message: { role: "assistant", ...said, reasoning: reply.reasoning },
        logprobs: tokens ? { content: tokens } : null,
        finish_reason: reply.finish === "length" ? "length" : "stop",
      },
    ],
    usage: usage && {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.read, cache_write_tokens: usage.written },
      completion_tokens_details: { reasoning_tokens: usage.reasoning },
    },
  };
}

function message(request: ServerRequest, text: string, reply: ServerReply) {
  const usage = usageOf(request, text, reply);
  const thinking = reply.reasoning ? [{ type: "thinking", thinking: reply.reasoning, signature: "" }] : [];
  return {
    id: `msg_${request.index}`,
    type: "message",
    role: "assistant",
    model: reply.model ?? request.model,
    content: [...thinking, { type: "text", text }],
    stop_reason: { stop: "end_turn", length: "max_tokens", refusal: "refusal" }[reply.finish ?? "stop"],
    usage: usage && {
      input_tokens: usage.input - usage.read - usage.written,
      output_tokens: usage.output,
      cache_read_input_tokens: usage.read,
      cache_creation_input_tokens: usage.written,
    },
  };
}

/** The body that the request's protocol gives for a scripted reply. */
export function responseBody(request: ServerRequest, reply: ServerReply): unknown {
  if (reply.body !== undefined) return reply.body;
  if (reply.error || (reply.status ?? 200) !== 200) {
    const error = { type: "api_error", message: "A scripted error.", ...reply.error };
    return request.protocol === "anthropic" ? { type: "error", error } : { error };
  }
  if (request.kind === "embedding") {
    const vectors = reply.embeddings ?? request.messages.map(({ content }) => hashedEmbedding(content));
    const data = vectors.map((embedding, index) => ({ object: "embedding", index, embedding }));
    return { object: "list", model: request.model, data, usage: { prompt_tokens: usageOf(request, "", reply)?.input } };
  }
  return (request.protocol === "anthropic" ? message : completion)(request, reply.text ?? demoText(request), reply);
}
