import type { Usage } from "@sondage/core";
import type { Resource } from "../wire/transport.ts";

/** What a call draws from each allowance. */
export type Need = Record<Resource, number>;

/**
 * Corrects our estimate of a call's tokens by what earlier calls used. A provider's tokeniser differs from our rule of
 * thumb, and it adds a schema and instructions of its own.
 */
export class Reckoning {
  private readonly estimated = { input: 1, output: 1 };
  private readonly used = { input: 1, uncached: 1, output: 1 };

  answered(need: Need, usage: Usage): void {
    const input = usage.input_tokens ?? need.input_tokens;
    this.estimated.input += need.input_tokens;
    this.estimated.output += need.output_tokens;
    this.used.input += input;
    this.used.uncached += input - (usage.cache_read_tokens ?? 0);
    this.used.output += usage.output_tokens ?? need.output_tokens;
  }

  /** An allowance that goes `byUse` counts neither cached input nor the unused part of the output limit. */
  draws(need: Need, byUse: boolean): Need {
    const { estimated, used } = this;
    const inputShare = byUse ? used.uncached / estimated.input : Math.max(1, used.input / estimated.input);
    const input_tokens = need.input_tokens * inputShare;
    const output_tokens = need.output_tokens * (byUse ? used.output / estimated.output : 1);
    return { requests: need.requests, tokens: input_tokens + output_tokens, input_tokens, output_tokens };
  }
}
