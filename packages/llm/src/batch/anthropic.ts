import type Anthropic from "@anthropic-ai/sdk";
import { messagesBody, versionHeader } from "../wire/anthropic.ts";
import { type BatchApi, type ChatJob, jsonLines, type Remote, type ResultLine } from "./api.ts";

/** How far this machine's clock may be from the provider's. */
const CLOCK_SKEW_MS = 3_600_000;

/** The status that each kind of error has when it comes live. */
const STATUS = new Map([
  ["invalid_request_error", 400],
  ["authentication_error", 401],
  ["billing_error", 402],
  ["permission_error", 403],
  ["not_found_error", 404],
  ["request_too_large", 413],
  ["rate_limit_error", 429],
]);

function remoteOf({ id, processing_status: status, request_counts }: Anthropic.Messages.MessageBatch): Remote {
  const { succeeded, errored, canceled, expired } = request_counts;
  return { id, status, ended: status === "ended", finished: succeeded + errored + canceled + expired, files: [] };
}

function responseOf(result: Anthropic.Messages.MessageBatchResult): ResultLine["response"] {
  if (result.type === "succeeded") return { status: 200, body: result.message };
  if (result.type !== "errored") return undefined;
  return { status: STATUS.get(result.error.error?.type) ?? 500, body: result.error };
}

export function anthropicBatches(client: Anthropic): BatchApi {
  const { batches } = client.messages;
  const entry = (job: ChatJob) => ({ custom_id: job.id, params: messagesBody(job, job.request) });
  return {
    bytes: (job) => Buffer.byteLength(JSON.stringify(entry(job))) + 1,
    async stage(jobs) {
      const options = { headers: versionHeader(jobs[0]!.request) };
      return { create: async () => remoteOf(await batches.create({ requests: jobs.map(entry) }, options)) };
    },
    // A batch here carries no label of ours, so only its time and size can point to it.
    async *candidates({ calls, submitted_at }) {
      for await (const batch of batches.list({ limit: 100 })) {
        if (Date.parse(batch.created_at) < Date.parse(submitted_at) - CLOCK_SKEW_MS) return;
        const remote = remoteOf(batch);
        if (remote.finished + batch.request_counts.processing === calls) yield remote;
      }
    },
    retrieve: async (id) => remoteOf(await batches.retrieve(id)),
    cancel: async (id) => remoteOf(await batches.cancel(id)),
    async *results({ id }) {
      // The SDK would follow the batch's own results_url, which behind a gateway is another host.
      const response = await client.get(`/v1/messages/batches/${encodeURIComponent(id)}/results`).asResponse();
      for await (const line of jsonLines<Anthropic.Messages.MessageBatchIndividualResponse>(response)) {
        yield { id: line.custom_id, response: responseOf(line.result) };
      }
    },
  };
}
