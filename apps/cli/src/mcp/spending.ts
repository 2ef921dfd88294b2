import type { ServerContext } from "@modelcontextprotocol/server";
import { InputError } from "@sondage/core";
import type { Forecast } from "@sondage/llm";
import { formatCost, formatCount } from "@sondage/report";
import { DEFAULT_MAX_CALLS, isRunFolder, listRuns, type RunOptions, type StudyEvent } from "@sondage/study";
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
  let [sent, total] = [-1, 1];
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
    if (event.type === "start") total = event.calls;
    if (event.type === "start") void send(0);
    if (event.type === "progress") void send(event.progress.done + event.progress.replayed);
  }
  return { onEvent, finish: () => send(total) };
}

export interface Order {
  /** What the work is expected to take. */
  forecast: Pick<Forecast, "calls" | "cost_usd">;
  /** The client's own cap. */
  max_cost?: number;
  /** The run folder, whose earlier spending is not this call's. */
  folder?: string;
}

type Limits = Pick<RunOptions, "maxCost" | "maxCalls" | "confirm">;

async function limitsOf({ forecast, max_cost, folder }: Order, settings: ServerSettings): Promise<Limits> {
  const refuseAbove = (limit: number, remedy: string) => (calls: number) => {
    throw new InputError(
      `This can make ${formatCount(calls)} calls, and the limit is ${formatCount(limit)}. ${remedy}`,
    );
  };
  if (forecast.cost_usd === null) {
    if (max_cost !== undefined)
      throw new InputError("A model's price is unknown, so max_cost cannot be kept. Leave it out.");
    const remedy =
      "A model's price is unknown. Ask for less, or have the user start mcp-serve with a higher --max-calls.";
    return { maxCalls: settings.maxCalls, confirm: refuseAbove(settings.maxCalls, remedy) };
  }
  const cap = Math.min(settings.maxCost, max_cost ?? Infinity);
  if (forecast.cost_usd.low > cap) {
    const remedy = cap < settings.maxCost ? "raise max_cost" : "have the user start mcp-serve with a higher --max-cost";
    throw new InputError(
      `This would cost at least ${formatCost(forecast.cost_usd.low)}, and the cap is ${formatCost(cap)}. Nothing was sent. ` +
        `Ask for less, or ${remedy}.`,
    );
  }
  const earlier =
    folder && isRunFolder(folder) ? (await listRuns(folder)).runs.find(({ id }) => id === ".") : undefined;
  const maxCalls = Math.max(DEFAULT_MAX_CALLS, settings.maxCalls);
  const confirm = refuseAbove(maxCalls, 'Ask for less, or have the user run it with "sondage run".');
  return { maxCost: (earlier?.cost_usd ?? 0) + cap, maxCalls, confirm };
}

/** Does paid work under the server's limits, with progress, until it ends or the client cancels it. */
export async function spend<T>(
  order: Order,
  settings: ServerSettings,
  context: ServerContext,
  work: (options: Omit<RunOptions, "out">) => Promise<T>,
): Promise<T> {
  const { onEvent, finish } = progressReporter(context);
  const result = await work({ ...(await limitsOf(order, settings)), signal: context.mcpReq.signal, onEvent });
  await finish();
  return result;
}
