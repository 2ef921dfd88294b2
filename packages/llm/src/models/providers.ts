import { textSchema } from "@sondage/core";
import { z } from "zod";

/** A provider is data: everything else is the same code over one of two SDKs. */
export const providerSchema = z.strictObject({
  protocol: z.enum(["openai", "anthropic"]).default("openai").describe("The API that the server speaks."),
  base_url: textSchema.optional().describe("The server's address, with or without /v1."),
  url_variable: textSchema.optional().describe("An environment variable that replaces base_url."),
  key_variables: z.array(textSchema).default([]).describe("Environment variables that may hold the key."),
  local: z.boolean().default(false).describe("It needs no key, and costs nothing when it is on this machine."),
  limit_field: z.enum(["max_tokens", "max_completion_tokens"]).default("max_tokens"),
  max_logprobs: z.int().min(0).default(20).describe("The most alternatives it gives for a token; 0 for none."),
  seed: z.boolean().default(true).describe("It takes a sampling seed."),
  embeddings: z.boolean().default(true),
  caching: z.boolean().default(false).describe("It charges less for a prompt prefix that it has just seen."),
  batch: z.strictObject({ calls: z.int().positive(), bytes: z.int().positive() }).optional(),
  context_tokens: z.int().positive().optional().describe("The tokens that one request to its models can hold."),
  price_id: textSchema.optional().describe("Its id in the genai-prices package."),
  families: z.array(textSchema).default([]).describe("Prefixes of the bare model ids that belong to it."),
});

export type ProviderDefinition = z.input<typeof providerSchema>;
export type Provider = z.output<typeof providerSchema> & { name: string };

const hosted = (variable: string, base_url: string | undefined, price_id: string): ProviderDefinition => ({
  base_url,
  url_variable: `${variable}_BASE_URL`,
  key_variables: [`${variable}_API_KEY`],
  limit_field: "max_completion_tokens",
  caching: true,
  price_id,
});

const local = (variable: string, port: number): ProviderDefinition => ({
  base_url: `http://localhost:${port}/v1`,
  url_variable: `${variable}_BASE_URL`,
  key_variables: [`${variable}_API_KEY`],
  local: true,
});

export const builtInProviders: Record<string, ProviderDefinition> = {
  anthropic: {
    ...hosted("ANTHROPIC", "https://api.anthropic.com", "anthropic"),
    protocol: "anthropic",
    max_logprobs: 0,
    seed: false,
    embeddings: false,
    batch: { calls: 100_000, bytes: 256e6 },
    families: ["claude-"],
  },
  openai: {
    ...hosted("OPENAI", "https://api.openai.com/v1", "openai"),
    batch: { calls: 50_000, bytes: 200e6 },
    families: ["gpt-", "chatgpt-", "o1", "o3", "o4", "text-embedding-"],
  },
  gemini: {
    ...hosted("GEMINI", "https://generativelanguage.googleapis.com/v1beta/openai", "google"),
    key_variables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    limit_field: "max_tokens",
    max_logprobs: 0,
    seed: false,
    families: ["gemini-"],
  },
  xai: { ...hosted("XAI", "https://api.x.ai/v1", "x-ai"), max_logprobs: 8, families: ["grok-"] },
  groq: {
    ...hosted("GROQ", "https://api.groq.com/openai/v1", "groq"),
    max_logprobs: 0,
    embeddings: false,
    batch: { calls: 50_000, bytes: 100e6 },
  },
  openrouter: hosted("OPENROUTER", "https://openrouter.ai/api/v1", "openrouter"),
  azure: { ...hosted("AZURE_OPENAI", undefined, "azure"), url_variable: "AZURE_OPENAI_ENDPOINT", max_logprobs: 5 },
  ollama: local("OLLAMA", 11434),
  vllm: local("VLLM", 8000),
  llamacpp: local("LLAMACPP", 8080),
  local: local("LOCAL", 1234),
};

export const builtInAliases: Record<string, string> = {
  haiku: "anthropic:claude-haiku-5-5",
  sonnet: "anthropic:claude-sonnet-5-6",
  opus: "anthropic:claude-opus-5-6",
  gpt: "openai:gpt-6-luna",
  gemini: "gemini:gemini-4-hydrogen",
  "gemini-pro": "gemini:gemini-4-argon",
  grok: "xai:grok-4.7",
};
