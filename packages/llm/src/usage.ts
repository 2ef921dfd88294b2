import { modelName, type Reply } from "@sondage/core";
import type { RunWarning } from "./warning.ts";

/** Sums of what is known about one model's calls, with counts of what is not. */
export interface Tally {
  provider: string;
  model: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  reasoning_tokens: number;
  cost_usd: number;
  /** Calls whose provider reported no token counts. */
  uncounted: number;
  /** Calls whose cost is unknown. */
  unpriced: number;
}

export interface UsageFigures {
  /** Replies that were paid for, including any that reasoning left empty and that were asked for again. */
  calls: number;
  /** `null` when a provider left the count out of some reply. */
  input_tokens: number | null;
  output_tokens: number | null;
  cache_read_tokens: number;
  cache_write_tokens: number;
  reasoning_tokens: number;
  /** `null` when the cost of any call is unknown. */
  cost_usd: number | null;
  /** The cost of the calls whose cost is known. */
  known_cost_usd: number;
  /** False when `known_cost_usd` leaves calls out. */
  cost_complete: boolean;
}

export interface UsageReport extends UsageFigures {
  by_model: (UsageFigures & { provider: string; model: string })[];
}

/** Adds a reply to its model's tally. */
export function tally(tallies: Tally[], { provider, model, usage, cost_usd }: Reply): void {
  let sums = tallies.find((each) => each.model === model && each.provider === provider);
  if (!sums) {
    const tokens = { input_tokens: 0, output_tokens: 0, cache_read_tokens: 0, cache_write_tokens: 0 };
    sums = { provider, model, calls: 0, ...tokens, reasoning_tokens: 0, cost_usd: 0, uncounted: 0, unpriced: 0 };
    tallies.push(sums);
  }
  sums.calls++;
  sums.input_tokens += usage.input_tokens ?? 0;
  sums.output_tokens += usage.output_tokens ?? 0;
  sums.cache_read_tokens += usage.cache_read_tokens ?? 0;
  sums.cache_write_tokens += usage.cache_write_tokens ?? 0;
  sums.reasoning_tokens += usage.reasoning_tokens ?? 0;
  sums.cost_usd += cost_usd ?? 0;
  if (usage.input_tokens === null || usage.output_tokens === null) sums.uncounted++;
  if (cost_usd === null) sums.unpriced++;
}

/** Removes the noise that summing in a different order leaves in a cost. */
export const roundCost = (usd: number): number => Math.round(usd * 1e10) / 1e10;

function figures(tallies: Tally[]): UsageFigures {
  const sum = (field: Exclude<keyof Tally, "provider" | "model">) =>
    tallies.reduce((total, each) => total + each[field], 0);
  const counted = sum("uncounted") === 0;
  const priced = sum("unpriced") === 0;
  const cost = roundCost(sum("cost_usd"));
  return {
    calls: sum("calls"),
    input_tokens: counted ? sum("input_tokens") : null,
    output_tokens: counted ? sum("output_tokens") : null,
    cache_read_tokens: sum("cache_read_tokens"),
    cache_write_tokens: sum("cache_write_tokens"),
    reasoning_tokens: sum("reasoning_tokens"),
    cost_usd: priced ? cost : null,
    known_cost_usd: cost,
    cost_complete: priced,
  };
}

export function usageReport(tallies: Tally[]): UsageReport {
  const by_model = tallies
    .map((each) => ({ provider: each.provider, model: each.model, ...figures([each]) }))
    .sort((a, b) => (modelName(a) < modelName(b) ? -1 : 1));
  return { ...figures(tallies), by_model };
}

export function costWarnings(tallies: Tally[]): RunWarning[] {
  return tallies
    .filter(({ unpriced }) => unpriced > 0)
    .map((sums) => {
      const model = modelName(sums);
      const cause = sums.unpriced > sums.uncounted ? "it had no known price" : "its server reported no token counts";
      const message = `The cost of calls to ${model} is unknown, because ${cause}.`;
      return { code: "cost_unknown", model, message, calls: sums.unpriced };
    });
}
