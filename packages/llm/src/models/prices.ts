import type { calcPrice, ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "@sondage/core";
import { z } from "zod";
import type { Provider } from "./providers.ts";

const dollars = z.number().min(0);

export const priceSchema = z.strictObject({
  input: dollars.describe("Dollars per million input tokens."),
  output: dollars.describe("Dollars per million output tokens, reasoning included."),
  cache_read: dollars.optional().describe("Dollars per million tokens read from a prompt cache. Default: as input."),
  cache_write: dollars.optional().describe("Dollars per million tokens written to a prompt cache."),
});

export type Price = z.output<typeof priceSchema>;

/** A model's price for a request of this many input tokens: some charge more for long ones. */
export type Tariff = (inputTokens: number) => Price;

export interface Listing {
  tariff: Tariff;
  context_tokens: number | undefined;
}

/** Models newer than the price package, at their list prices in January 2027. */
const RECENT = new Map<string, Price>([
  ["anthropic:claude-sonnet-5-6", { input: 2, output: 10, cache_read: 0.2 }],
  ["anthropic:claude-opus-5-6", { input: 4, output: 20, cache_read: 0.4 }],
  ["gemini:gemini-4-hydrogen", { input: 1.5, output: 7.5, cache_read: 0.15 }],
]);
const RECENT_CONTEXT_TOKENS = 200_000;

const BATCH_DISCOUNT = 0.5;
const ANTHROPIC_CACHE_WRITE = 1.25;

function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? rate.base;
}

/** The published price and context size of a model, if they are known. */
export function listingOf(lookUp: typeof calcPrice, provider: Provider, model: string): Listing | undefined {
  const found = provider.price_id && lookUp({ input_tokens: 0 }, model, { providerId: provider.price_id });
  if (!found) {
    const price = RECENT.get(`${provider.name}:${model}`);
    return price && { tariff: () => price, context_tokens: RECENT_CONTEXT_TOKENS };
  }
  const rates = found.model_price;
  // An entry with no rate at all is a free model. One that is priced in other units is not known in tokens.
  if (rates.input_mtok === undefined && Object.keys(rates).length > 0) return undefined;
  return {
    context_tokens: found.model.context_window,
    tariff: (tokens) => ({
      input: rateAt(rates.input_mtok, tokens) ?? 0,
      output: rateAt(rates.output_mtok, tokens) ?? 0,
      cache_read: rateAt(rates.cache_read_mtok, tokens),
      cache_write: rateAt(rates.cache_write_mtok, tokens),
    }),
  };
}

/** Dollars for this usage; `null` when the price or the usage is unknown. */
export function costOf(usage: Usage, tariff: Tariff | undefined, provider: string, batch = false): number | null {
  if (!tariff) return null;
  const price = tariff(usage.input_tokens ?? 0);
  if (price.input === 0 && price.output === 0) return 0;
  if (usage.input_tokens === null || usage.output_tokens === null) return null;
  // Groq's batch discount replaces its cache discount.
  const read = batch && provider === "groq" ? 0 : (usage.cache_read_tokens ?? 0);
  const written = usage.cache_write_tokens ?? 0;
  const writeRate = price.cache_write ?? price.input * (provider === "anthropic" ? ANTHROPIC_CACHE_WRITE : 1);
  const perMillion =
    Math.max(0, usage.input_tokens - read - written) * price.input +
    read * (price.cache_read ?? price.input) +
    written * writeRate +
    usage.output_tokens * price.output;
  return (perMillion * (batch ? BATCH_DISCOUNT : 1)) / 1e6;
}
