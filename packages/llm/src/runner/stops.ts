import type { Model } from "../models/model.ts";
import type { Fault } from "../wire/transport.ts";
import type { Stop } from "./summary.ts";

/** Waiting longer than this for a rate limit is left to the next run. */
const LONGEST_WAIT_MS = 600_000;

const RESUME = "then run the same command again";

export const INTERRUPTED: Stop = {
  reason: "interrupted",
  message: "The run was interrupted. What was paid for is saved; run it again to go on.",
};

export const isUserLimit = ({ reason }: Stop): boolean => reason === "cap" || reason === "limit";

export function limitStop(maxCalls: number): Stop {
  const message = `The limit of ${maxCalls} new calls was reached. Run again to go on, or raise the limit (--max-calls).`;
  return { reason: "limit", message };
}

/** The stop that a fault calls for, if trying again cannot help. `down`: the model has failed probe after probe. */
export function stopFor(model: Model, fault: Fault, down: boolean): Stop | undefined {
  const said = `(${fault.message})`;
  if (fault.kind === "auth") {
    const key = model.definition?.key_variables[0] ?? "its key";
    return { reason: "auth", message: `${model.provider} refused access ${said}. Check ${key}, ${RESUME}.` };
  }
  if (fault.kind === "billing" || (fault.retry_after_ms ?? 0) > LONGEST_WAIT_MS) {
    const message = `${model.provider} has no credit or quota left ${said}. Add some or wait for more, ${RESUME}.`;
    return { reason: "billing", message };
  }
  if (fault.kind === "model") {
    const message = `${model.provider} does not serve "${model.model}" at this address ${said}. Check both with "sondage doctor".`;
    return { reason: "model", message };
  }
  if (!down) return undefined;
  return { reason: "unavailable", message: `${model.name} keeps failing ${said}. Mend that or wait, ${RESUME}.` };
}
