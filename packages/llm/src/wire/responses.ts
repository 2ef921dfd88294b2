import type { Endpoint } from "../models/endpoint.ts";
import { readMessage } from "./anthropic.ts";
import { malformed, networkFault, readError } from "./faults.ts";
import { readChat, readEmbeddings } from "./openai.ts";
import type { Delivery, Fault, Job } from "./transport.ts";

/** Some servers quote the key in their errors. A short one is a placeholder, and may be an ordinary word. */
function withoutKey(text: string, { key }: Endpoint): string {
  return key && key.length >= 8 ? text.replaceAll(key, "[key]") : text;
}

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What an error from an SDK means, for a request that is not a call to a model. */
export function faultOf(error: unknown, endpoint: Endpoint): Fault {
  const { status, error: body, message, cause } = error as Error & { status?: number; error?: unknown };
  if (status === undefined) return networkFault(cause ?? error, endpoint.url);
  const delivery = readError(status, safely(body ?? message, endpoint), undefined);
  return "fault" in delivery ? delivery.fault : { kind: "request", message: delivery.answer.text };
}

const safely = (body: unknown, endpoint: Endpoint) => jsonOrText(withoutKey(JSON.stringify(body ?? ""), endpoint));

/** What a response means, whether it came live or as a line of a batch's results. */
export function readResponse(endpoint: Endpoint, job: Job, status: number, body: unknown, waitMs?: number): Delivery {
  const json = typeof body === "object" && body !== null;
  if (status !== 200 || (json && "error" in body && body.error)) {
    return readError(status, safely(body, endpoint), job.request, waitMs);
  }
  if (!json) return malformed("is not a whole JSON object");
  try {
    if (job.request.kind === "embedding") return readEmbeddings(body as never, job.request.inputs.length);
    return endpoint.provider.protocol === "anthropic" ? readMessage(body as never) : readChat(body as never, job);
  } catch {
    return malformed("does not have the protocol's shape");
  }
}
