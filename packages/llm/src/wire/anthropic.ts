import type Anthropic from "@anthropic-ai/sdk";
import type { ChatRequest, Message, Usage } from "@sondage/core";
import { malformed } from "./faults.ts";
import { countOf } from "./openai.ts";
import type { Delivery, Job } from "./transport.ts";

function blocksOf({ content, images = [] }: Message, cached: boolean): object[] {
  return [
    ...images.map((image) => ({ type: "image", source: { type: "base64", ...image } })),
    { type: "text", text: content, cache_control: cached ? { type: "ephemeral" } : undefined },
  ];
}

export function messagesBody(job: Job, request: ChatRequest) {
  const turns = request.messages.map((message, index) => {
    const cached = index + 1 === job.cache_messages;
    return {
      role: message.role,
      content: cached || message.images?.length ? blocksOf(message, cached) : message.content,
    };
  });
  const system = turns.filter(({ role }) => role === "system").map(({ content }) => content);
  const effort = request.reasoning_effort === "none" ? undefined : request.reasoning_effort;
  const format = request.schema && { type: "json_schema", schema: request.schema };
  return {
    model: job.model,
    max_tokens: request.max_tokens,
    system:
      system.length > 1
        ? system.flatMap((content) => (typeof content === "string" ? [{ type: "text", text: content }] : content))
        : system[0],
    messages: turns.filter(({ role }) => role !== "system"),
    temperature: request.temperature,
    top_p: request.top_p,
    thinking: request.reasoning_effort === "none" ? { type: "disabled" } : undefined,
    output_config: effort || format ? { effort, format } : undefined,
  } as Anthropic.MessageCreateParamsNonStreaming;
}

/** The current API version refuses sampling settings for every model. The first version takes them for older ones. */
export function versionHeader(request: ChatRequest): Record<string, string> | undefined {
  return request.temperature === undefined && request.top_p === undefined
    ? undefined
    : { "anthropic-version": "2023-06-01" };
}

function usageOf(wire: Anthropic.Usage | undefined): Usage {
  const read = countOf(wire?.cache_read_input_tokens) ?? 0;
  const written = countOf(wire?.cache_creation_input_tokens) ?? 0;
  const fresh = countOf(wire?.input_tokens);
  return {
    input_tokens: fresh === null ? null : fresh + read + written,
    output_tokens: countOf(wire?.output_tokens),
    ...(read > 0 && { cache_read_tokens: read }),
    ...(written > 0 && { cache_write_tokens: written }),
  };
}

export function readMessage(body: Anthropic.Message): Delivery {
  if (!Array.isArray(body.content)) return malformed("holds no message");
  const stop: string = body.stop_reason ?? "";
  const text = body.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  const cut = stop === "max_tokens" || stop === "model_context_window_exceeded";
  return {
    answer: {
      // Anthropic says to discard what was written when it could not hold the model to the schema.
      text: stop === "schema_enforcement_failed" ? "" : text,
      finish: stop === "refusal" ? "refusal" : cut ? "length" : "stop",
      served_model: body.model,
      usage: usageOf(body.usage),
      reasoned: body.content.some((block) => block.type.endsWith("thinking")),
    },
  };
}
