import type { ChatRequest, Message, TokenChoice, Usage } from "@sondage/core";
import type OpenAI from "openai";
import { digest } from "../digest.ts";
import type { Provider } from "../models/providers.ts";
import { isStrict } from "../models/schemas.ts";
import { malformed, readError } from "./faults.ts";
import type { Delivery, Job } from "./transport.ts";

/** From GPT-5.6 a cache write costs extra, and by default lands on the last message, which no other call shares. */
const EXPLICIT_CACHE = /^gpt-(5\.[6-9]|[6-9])/;

function encodeMessage({ role, content, images = [] }: Message, mark: object | undefined) {
  if (images.length === 0 && !mark) return { role, content };
  const pictures = images.map(({ media_type, data }) => ({
    type: "image_url",
    image_url: { url: `data:${media_type};base64,${data}` },
  }));
  return { role, content: [...pictures, { type: "text", text: content, ...mark }] };
}

export function chatBody(job: Job, request: ChatRequest, limitField: Provider["limit_field"]) {
  const { schema, logprobs } = request;
  const explicit = job.provider === "openai" && EXPLICIT_CACHE.test(job.model);
  const routed = job.provider === "openrouter";
  let mark: object | undefined;
  if (explicit) mark = { prompt_cache_breakpoint: { mode: "explicit" } };
  if (routed && job.model.startsWith("anthropic/")) mark = { cache_control: { type: "ephemeral" } };
  const sampled = [request.temperature, request.top_p, request.seed, logprobs].some((each) => each !== undefined);
  return {
    model: job.model,
    messages: request.messages.map((each, i) => encodeMessage(each, i + 1 === job.cache_messages ? mark : undefined)),
    [limitField]: request.max_tokens,
    temperature: request.temperature,
    top_p: request.top_p,
    seed: request.seed,
    reasoning_effort: request.reasoning_effort,
    logprobs: logprobs === undefined ? undefined : true,
    top_logprobs: logprobs,
    response_format: schema && {
      type: "json_schema",
      json_schema: { name: "reply", strict: isStrict(schema), schema },
    },
    prompt_cache_options: explicit ? { mode: "explicit" } : undefined,
    prompt_cache_key:
      explicit && job.cache_messages
        ? digest(JSON.stringify(request.messages.slice(0, job.cache_messages)))
        : undefined,
    // Otherwise OpenRouter drops, without a word, the settings that an upstream lacks.
    provider: routed && sampled ? { require_parameters: true } : undefined,
  } as OpenAI.ChatCompletionCreateParamsNonStreaming;
}

type WireUsage = Partial<OpenAI.CompletionUsage> & { cost?: unknown };

export const countOf = (value: unknown): number | null => (typeof value === "number" && value >= 0 ? value : null);

function usageOf(wire: WireUsage | undefined): Usage {
  const input = countOf(wire?.prompt_tokens);
  const visible = countOf(wire?.completion_tokens);
  // xAI and Gemini count reasoning outside completion_tokens, but within the total.
  const outside = input === null || visible === null ? 0 : Math.max(0, (wire?.total_tokens ?? 0) - input - visible);
  const usage: Usage = { input_tokens: input, output_tokens: visible === null ? null : visible + outside };
  const cache = wire?.prompt_tokens_details;
  const reasoning = wire?.completion_tokens_details?.reasoning_tokens || outside;
  if (countOf(cache?.cached_tokens)) usage.cache_read_tokens = cache!.cached_tokens;
  if (countOf(cache?.cache_write_tokens)) usage.cache_write_tokens = cache!.cache_write_tokens;
  if (countOf(reasoning)) usage.reasoning_tokens = reasoning;
  return usage;
}

/** The text after inline reasoning. A chat template may supply the opening tag, and a cut loses the closing one. */
function visibleText(content: string): string {
  const opened = content.trimStart().startsWith("<think>");
  const end = content.indexOf("</think>");
  if (end < 0) return opened ? "" : content;
  return opened || !content.includes("<think>") ? content.slice(end + "</think>".length).trimStart() : content;
}

function tokenChoices(choice: OpenAI.ChatCompletion.Choice, skipReasoning: boolean): TokenChoice[] | undefined {
  const tokens = choice.logprobs?.content;
  if (!Array.isArray(tokens) || tokens.length === 0) return undefined;
  const start = skipReasoning ? tokens.findIndex(({ token }) => token.includes("</think>")) + 1 : 0;
  return tokens.slice(start).map(({ token, top_logprobs }) => ({
    token,
    // -9999 stands for "too unlikely to say".
    top: (top_logprobs ?? [])
      .filter(({ logprob }) => typeof logprob === "number" && logprob > -9999)
      .map((each) => ({ token: each.token, logprob: each.logprob })),
  }));
}

type WireMessage = { content?: string | { type: string; text?: string }[] | null; refusal?: string | null } & Partial<
  Record<"reasoning" | "reasoning_content", unknown>
>;

export function readChat(body: OpenAI.ChatCompletion, job: Job): Delivery {
  const choice = body.choices?.[0];
  if ((choice?.finish_reason as string) === "error") return readError(200, choice, job.request);
  const filtered = choice?.finish_reason === "content_filter";
  if (!choice || (!choice.message && !filtered)) return malformed("holds no message");
  const message: WireMessage = choice.message ?? {};
  const content = Array.isArray(message.content)
    ? message.content.map((part) => (part.type === "text" ? part.text : "")).join("")
    : String(message.content ?? "");
  const text = visibleText(content);
  const usage = usageOf(body.usage);
  const cut = choice.finish_reason === "length";
  return {
    answer: {
      text: message.refusal || text,
      finish: message.refusal || filtered ? "refusal" : cut ? "length" : "stop",
      served_model: body.model,
      usage,
      logprobs: tokenChoices(choice, text !== content),
      cost_usd: job.provider === "openrouter" ? (countOf((body.usage as WireUsage)?.cost) ?? undefined) : undefined,
      reasoned: Boolean(usage.reasoning_tokens || message.reasoning || message.reasoning_content || text !== content),
    },
  };
}

export function readEmbeddings(body: OpenAI.CreateEmbeddingResponse, inputs: number): Delivery {
  const rows = Array.isArray(body.data) ? body.data : [];
  if (rows.length !== inputs || !rows.every((row) => Array.isArray(row.embedding))) {
    return malformed("does not hold one vector for each input");
  }
  const embeddings = rows.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map((row) => row.embedding);
  const usage = { input_tokens: countOf(body.usage?.prompt_tokens), output_tokens: 0 };
  return { answer: { text: "", finish: "stop", served_model: body.model, usage, embeddings } };
}
