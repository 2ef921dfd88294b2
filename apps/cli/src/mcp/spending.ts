import type { ServerContext } from "@modelcontextprotocol/server";
import { InputError } from "@sondage/core";
import type { Forecast } from "@sondage/llm";
import { formatCost, formatCount } from "@sondage/report";
import { DEFAULT_MAX_CALLS, type RunOptions, type StudyEvent } from "@sondage/study";
import { z } from "zod";
import type { ServerSettings } from "./settings.ts";

export const maxCostKey = {
  max_cost: z
    .number()
    .min(0)
    .optional()
    .describe("A cap in dollars for this call. It can only lower the server's own."),
};

/** Reports a run's calls, from its start to its end, if the client asked to hear of them. */
function progressReporter({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  let [sent, planned, total] = [-1, 1, 1];
  async function send(progress: number): Promise<void> {
    // The protocol wants each value above the last.
    if (progressToken === undefined || progress <= sent || mcpReq.signal.aborted) return;
    sent = progress;
    total = Math.max(total, progress);
    // A client that has left must not stop a run that is being paid for.
    await mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress, total } })
      .catch(() => {});
  }
  function onEvent(event: StudyEvent): void {
    if (event.type === "start") {
      [planned, total] = [event.calls, event.calls];
      void send(0);
    } else if (event.type === "progress") {
      total = planned + event.progress.asked_again;
      void send(event.progress.done + event.progress.replayed);
    }
  }
  return { onEvent, finish: () => send(total) };
}

export interface Order {
  /** What the work is expected to take. */
  forecast: Pick<Forecast, "cost_usd" | "by_model">;
  /** The client's own cap. */
  max_cost?: number;
}

type Limits = Pick<RunOptions, "allowance" | "maxCalls" | "confirm">;

/** The cap holds for the models that have a price, whether or not another is among them. */
function limitsOf({ forecast, max_cost }: Order, settings: ServerSettings): Limits {
  const isPriced = forecast.cost_usd !== null;
  if (!isPriced && max_cost !== undefined)
    throw new InputError("A model's price is unknown, so max_cost cannot be kept. Leave it out.");
  const allowance = Math.min(settings.maxCost, max_cost ?? Infinity);
  const least = forecast.by_model.reduce((sum, { cost_usd }) => sum + (cost_usd?.low ?? 0), 0);
  if (least > allowance) {
    const remedy =
      allowance < settings.maxCost ? "raise max_cost" : "have the user start mcp-serve with a higher --max-cost";
    throw new InputError(
      `This would cost at least ${formatCost(least)}, and the cap is ${formatCost(allowance)}. Nothing was sent. ` +
        `Ask for less, or ${remedy}.`,
    );
  }
  const maxCalls = isPriced ? Math.max(DEFAULT_MAX_CALLS, settings.maxCalls) : settings.maxCalls;
  const remedy = isPriced
    ? 'Ask for less, or have the user run it with "sondage run".'
    : "A model's price is unknown. Ask for less, or have the user start mcp-serve with a higher --max-calls.";
  const confirm = (calls: number) => {
    throw new InputError(
      `This can make ${formatCount(calls)} calls, and the limit is ${formatCount(maxCalls)}. ${remedy}`,
    );
  };
  return { allowance, maxCalls, confirm };
}

/** Does paid work under the server's limits, with progress, until it ends or the client cancels it. */
export async function spend<T>(
  order: Order,
  settings: ServerSettings,
  context: ServerContext,
  work: (options: Omit<RunOptions, "out">) => Promise<T>,
): Promise<T> {
  const { onEvent, finish } = progressReporter(context);
  const result = await work({ ...limitsOf(order, settings), signal: context.mcpReq.signal, onEvent });
  await finish();
  return result;
}
