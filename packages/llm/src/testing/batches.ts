import type { IncomingHttpHeaders } from "node:http";
import { readRequest } from "./protocols.ts";
import type { ServerReply, ServerRequest } from "./script.ts";

export interface ServerBatch {
  id: string;
  protocol: ServerRequest["protocol"];
  requests: { custom_id: string; body: Record<string, unknown> }[];
  /** `in_progress`, or how it ended. */
  status: "in_progress" | "completed" | "expired" | "cancelled" | "failed";
  /** Ends it, with the script answering the first `answered` requests. Default: completed, with all answered. */
  end(status?: Exclude<ServerBatch["status"], "in_progress">, answered?: number): Promise<void>;
}

interface Held extends ServerBatch {
  created: Date;
  file_id?: string;
  /** Each answered request's id, HTTP status and body. */
  results: [string, number, unknown][];
}

export interface Incoming {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

type Answer = (request: Omit<ServerRequest, "index">) => Promise<[unknown, ServerReply]>;

/** Providers give results in any order. */
const jsonl = (lines: unknown[]): string =>
  lines.reduceRight<string>((text, line) => `${text}${JSON.stringify(line)}\n`, "");

const unanswered = (batch: Held) => batch.requests.slice(batch.results.length);

function describe(batch: Held): unknown {
  const { id, status, results, requests } = batch;
  const ended = status !== "in_progress";
  const succeeded = results.filter(([, code]) => code === 200).length;
  const left = unanswered(batch).length;
  if (batch.protocol === "anthropic") {
    const rest = { processing: 0, canceled: 0, expired: 0 };
    rest[!ended ? "processing" : status === "cancelled" ? "canceled" : "expired"] = left;
    const request_counts = { succeeded, errored: results.length - succeeded, ...rest };
    return { id, processing_status: ended ? "ended" : status, created_at: batch.created, request_counts };
  }
  return {
    id,
    status,
    input_file_id: batch.file_id,
    output_file_id: succeeded > 0 ? `${id}-output` : null,
    error_file_id: ended && status !== "failed" && succeeded < requests.length ? `${id}-errors` : null,
    errors: status === "failed" ? { data: [{ message: "A scripted failure." }] } : null,
    request_counts: { total: requests.length, completed: succeeded, failed: results.length - succeeded },
  };
}

function anthropicResults(batch: Held): string {
  const type = batch.status === "cancelled" ? "canceled" : "expired";
  return jsonl([
    ...batch.results.map(([custom_id, code, body]) => ({
      custom_id,
      result: code === 200 ? { type: "succeeded", message: body } : { type: "errored", error: body },
    })),
    ...unanswered(batch).map(({ custom_id }) => ({ custom_id, result: { type } })),
  ]);
}

function openaiResults(batch: Held, errors: boolean): string {
  const error = { code: `batch_${batch.status}` };
  return jsonl([
    ...batch.results
      .filter(([, code]) => (code !== 200) === errors)
      .map(([custom_id, status_code, body]) => ({ custom_id, response: { status_code, body }, error: null })),
    ...(errors ? unanswered(batch) : []).map(({ custom_id }) => ({ custom_id, response: null, error })),
  ]);
}

/** Both batch APIs. `route` gives the body of the response, or `undefined` for a path that is not theirs. */
export function batchService(answer: Answer, manual: boolean) {
  const batches: Held[] = [];
  const files = new Map<string, string>();

  function create({ path, headers, body }: Incoming): Held {
    const protocol = path.includes("/messages") ? "anthropic" : "openai";
    const given = JSON.parse(body.toString());
    const lines = files.get(given.input_file_id)?.trim().split("\n");
    const entries: { custom_id: string; body?: never; params?: never }[] =
      lines?.map((line) => JSON.parse(line)) ?? given.requests;
    const batch: Held = {
      id: `batch_${batches.length + 1}`,
      protocol,
      requests: entries.map((entry) => ({ custom_id: entry.custom_id, body: (entry.body ?? entry.params)! })),
      status: "in_progress",
      created: new Date(),
      file_id: given.input_file_id,
      results: [],
      async end(status = "completed", answered = status === "completed" ? entries.length : 0) {
        const livePath = protocol === "anthropic" ? "/v1/messages" : "/v1/chat/completions";
        for (const request of batch.requests.slice(0, answered)) {
          const [result, reply] = await answer({ ...readRequest(livePath, headers, request.body), batch: true });
          batch.results.push([request.custom_id, reply.status ?? 200, result]);
        }
        batch.status = status;
      },
    };
    batches.push(batch);
    return batch;
  }

  async function upload({ headers, body }: Incoming): Promise<unknown> {
    const sent = new Response(new Uint8Array(body), { headers: { "content-type": headers["content-type"]! } });
    const id = `file_${files.size + 1}`;
    files.set(id, await ((await sent.formData()).get("file") as File).text());
    return { id };
  }

  async function route(incoming: Incoming): Promise<unknown> {
    const { method, path } = incoming;
    if (path === "/v1/files") return upload(incoming);
    if (/^\/v1(\/messages)?\/batches$/.test(path)) {
      if (method === "POST") return describe(create(incoming));
      const listed = batches.filter(({ protocol }) => (protocol === "anthropic") === path.includes("/messages"));
      return { data: listed.map(describe).reverse(), has_more: false };
    }
    const batch = batches.find(({ id }) => id === /batch_\d+/.exec(path)?.[0]);
    if (!batch) return undefined;
    if (path.endsWith("/results")) return anthropicResults(batch);
    if (path.endsWith("/content")) return openaiResults(batch, path.includes("-errors"));
    if (batch.status === "in_progress" && path.endsWith("/cancel")) await batch.end("cancelled");
    if (batch.status === "in_progress" && !manual) await batch.end();
    return describe(batch);
  }

  return { batches: batches as ServerBatch[], route };
}
