import { counted } from "@sondage/core";
import type { Forecast } from "@sondage/llm";
import type { Block } from "./document.ts";
import { formatCost, formatCount } from "./format.ts";
import { requestBlock } from "./run.ts";

const SHOWN_REQUESTS = 3;

export function costRange(cost: Forecast["cost_usd"]): string {
  if (!cost) return "unknown";
  return [...new Set([cost.low, cost.high].map(formatCost))].join(" to ");
}

/** What a dry run found: the calls, their cost, and the first prompts. */
export function forecastBlocks(forecast: Forecast & { replayed: number; max_calls: number }): Block[] {
  const { calls, max_calls, replayed, cost_usd, by_model, requests } = forecast;
  const stored = replayed > 0 ? ` The journal already answers ${counted(replayed, "call")}.` : "";
  if (calls === 0) return [{ type: "text", text: `Dry run: no new call is needed.${stored}` }];
  const unpriced = cost_usd
    ? ""
    : ' Give the price with "price: {input: …, output: …}", in dollars per million tokens.';
  const text =
    `Dry run: nothing was sent. Expect ${counted(calls, "new call")}, and at most ${formatCount(max_calls)} if every ` +
    `answer has to be asked for again.${stored} Cost: ${costRange(cost_usd)}.${unpriced}`;
  return [
    { type: "text", text },
    {
      type: "table",
      columns: ["Model", "Calls", "Input tokens", "Output tokens", "Cost"],
      rows: by_model.map((each) => [
        `${each.provider}:${each.model}`,
        ...[each.calls, each.input_tokens, each.output_tokens].map(formatCount),
        costRange(each.cost_usd),
      ]),
    },
    ...requests.slice(0, SHOWN_REQUESTS).map(
      ({ request }, index): Block => ({
        type: "card",
        title: `Request ${index + 1} of ${formatCount(calls)}`,
        blocks: [requestBlock(request)],
      }),
    ),
  ];
}
