import type OpenAI from "openai";
import type { Endpoint } from "../models/endpoint.ts";
import { limitFieldOf } from "../wire/direct.ts";
import { chatBody } from "../wire/openai.ts";
import { type BatchApi, type ChatJob, jsonLines, type Remote } from "./api.ts";

const URL_PATH = "/v1/chat/completions";
const ENDED = ["completed", "failed", "expired", "cancelled"];

interface Page {
  data: OpenAI.Batch[];
  has_more?: boolean;
  /** Groq's way of paging. */
  paging?: { next_cursor?: string | null };
}

interface Line {
  custom_id: string;
  response?: { status_code: number; body: unknown } | null;
}

function remoteOf(batch: OpenAI.Batch): Remote {
  // Groq gives the errors as a bare list.
  const errors: OpenAI.BatchError[] = (Array.isArray(batch.errors) ? batch.errors : batch.errors?.data) ?? [];
  return {
    id: batch.id,
    status: batch.status,
    ended: ENDED.includes(batch.status),
    finished: (batch.request_counts?.completed ?? 0) + (batch.request_counts?.failed ?? 0),
    error: batch.status === "failed" ? (errors[0]?.message ?? "no reason given") : undefined,
    files: [batch.output_file_id, batch.error_file_id].filter((id): id is string => Boolean(id)),
  };
}

/** The batch API of OpenAI and Groq. */
export function openaiBatches(client: OpenAI, endpoint: Endpoint): BatchApi {
  const line = (job: ChatJob): string => {
    const body = chatBody(job, job.request, limitFieldOf(endpoint, job.model));
    return `${JSON.stringify({ custom_id: job.id, method: "POST", url: URL_PATH, body })}\n`;
  };
  return {
    bytes: (job) => Buffer.byteLength(line(job)),
    async stage(jobs) {
      const file = await client.files.create({ file: new File(jobs.map(line), "sondage.jsonl"), purpose: "batch" });
      const params = { input_file_id: file.id, endpoint: URL_PATH, completion_window: "24h" } as const;
      return { file_id: file.id, create: async () => remoteOf(await client.batches.create(params)) };
    },
    async *candidates({ file_id }) {
      let query: object | undefined = {};
      while (query) {
        const page: Page = await client.get<Page>("/batches", { query });
        yield* page.data.filter((batch) => batch.input_file_id === file_id).map(remoteOf);
        const cursor = page.paging?.next_cursor;
        query = cursor ? { cursor } : page.has_more ? { after: page.data.at(-1)!.id, limit: 100 } : undefined;
      }
    },
    retrieve: async (id) => remoteOf(await client.batches.retrieve(id)),
    cancel: async (id) => remoteOf(await client.batches.cancel(id)),
    async *results({ files }) {
      for (const file of files) {
        for await (const { custom_id: id, response } of jsonLines<Line>(await client.files.content(file))) {
          yield { id, response: response ? { status: response.status_code, body: response.body } : undefined };
        }
      }
    },
  };
}
