import type { Delivery, Job } from "@sondage/llm";
import { z } from "zod";

/** Starts every key and channel. The number changes with the messages, so that two releases never misread each other. */
export const PREFIX = "sondage-1";

/** BullMQ allows no colon in a queue's name. */
export const queueName = (provider: string): string => encodeURIComponent(provider);

/**
 * Presence is a subscription, because Redis ends one with its connection and never restores it from disk. A provider's
 * workers listen here, and hear the ids of the attempts that have been called off.
 */
export const workersChannel = (provider: string): string => `${PREFIX}:workers:${provider}`;

/** A run listens here for as long as it wants its jobs done. */
export const sessionChannel = (session: string): string => `${PREFIX}:session:${session}`;

/** The list on which a run's results arrive. */
export const inboxKey = (session: string): string => `${PREFIX}:inbox:${session}`;

/** The data of a BullMQ job. */
export interface Order {
  session: string;
  job: Job;
}

/** An entry in an inbox. `attempt` is the BullMQ job's id. */
export interface Result {
  attempt: string;
  delivery: Delivery;
}

/** Enough to route an order. The provider checks the request itself. */
export const orderSchema = z.object({
  session: z.string(),
  job: z.looseObject({
    provider: z.string(),
    model: z.string(),
    request: z.looseObject({ kind: z.enum(["chat", "embedding"]) }),
  }),
});

/** An attempt that came to nothing on the way. If it may have reached a provider, a spending cap counts it. */
export function lost(message: string, maybeBilled: boolean): Delivery {
  return { fault: { kind: "network", message, maybe_billed: maybeBilled } };
}
