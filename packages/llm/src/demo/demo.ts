import { type Call, type ChatRequest, DEMO, type Reply, randomFor, type TokenChoice } from "@sondage/core";
import type { Target } from "../models/resolve.ts";
import { roughInputTokens } from "../models/tokens.ts";
import { fillSchema } from "./fill.ts";
import { simulatorFor } from "./simulator.ts";

const LOGPROB_SAMPLES = 64;
const DIMENSIONS = 256;

/** Texts that share words get similar unit vectors. */
export function hashedEmbedding(text: string): number[] {
  const vector = new Array<number>(DIMENSIONS).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [""]) {
    const random = randomFor([word]);
    vector[Math.floor(random() * DIMENSIONS)]! += 1;
  }
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

const tokensOf = (text: string): string[] => text.match(/\s?[\p{L}\p{N}]+|[^\p{L}\p{N}]/gu) ?? [];

/** At each position of a reply, how often each token comes next among the sampled replies that agree so far. */
function sampledLogprobs(text: string, samples: string[], count: number): TokenChoice[] {
  let agreeing = [text, ...samples].map(tokensOf);
  return tokensOf(text).map((token, position) => {
    const counts = new Map<string, number>();
    for (const tokens of agreeing) {
      const next = tokens[position];
      if (next !== undefined) counts.set(next, (counts.get(next) ?? 0) + 1);
    }
    const top = [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, count)
      .map(([each, times]) => ({ token: each, logprob: Math.log(times / agreeing.length) }));
    agreeing = agreeing.filter((tokens) => tokens[position] === token);
    return { token, top };
  });
}

function write({ key, hint }: Call, request: ChatRequest, model: string, sample: number): string {
  const simulator = simulatorFor(model, hint?.persona, randomFor([DEMO, model, sample, ...key]));
  if (hint?.reply) return hint.reply(simulator);
  const topic = request.messages.at(-1)?.content ?? "";
  return request.schema ? JSON.stringify(fillSchema(request.schema, topic, simulator)) : simulator.remark(topic);
}

/** The demo model's reply: offline, free, and the same for the same call. Each `model` name has its own leanings. */
export function demoReply(call: Call, { provider, model }: Target = { provider: DEMO, model: DEMO }): Reply {
  const { request } = call;
  const text = request.kind === "chat" ? write(call, request, model, 0) : "";
  const usage = { input_tokens: roughInputTokens(request), output_tokens: Math.ceil(text.length / 4) };
  const reply: Reply = { text, finish: "stop", provider, model, usage, cost_usd: 0 };
  if (request.kind === "embedding") return { ...reply, embeddings: request.inputs.map(hashedEmbedding) };
  if (request.logprobs === undefined) return reply;
  const samples = Array.from({ length: LOGPROB_SAMPLES - 1 }, (_, index) => write(call, request, model, index + 1));
  return { ...reply, logprobs: sampledLogprobs(text, samples, request.logprobs) };
}
