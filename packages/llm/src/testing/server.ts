import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { batchService, type ServerBatch } from "./batches.ts";
import { type RateLimit, slotted, tokenBucket } from "./limits.ts";
import { readRequest, responseBody } from "./protocols.ts";
import type { ServerReply, ServerRequest, ServerScript } from "./script.ts";

export interface ServerOptions {
  latencyMs?: number | (() => number);
  /** How many requests it works on at once; the rest queue. Default: all. */
  slots?: number;
  rateLimit?: RateLimit;
  /** The only key that it accepts. Default: any, or none. */
  key?: string;
  /** What `/v1/models` lists. */
  models?: string[];
  /** A batch runs until its `end` is called. Otherwise it ends when it is first asked after. */
  manualBatches?: boolean;
  /** Spoils the response to a batch or file request, after the request has taken effect. */
  spoil?: (method: string, path: string) => Pick<ServerReply, "fault" | "status"> | undefined;
  /** False keeps `requests` empty, for long runs. */
  record?: boolean;
}

export interface ServerStats {
  /** Requests for a reply, whatever became of them. */
  received: number;
  answered: number;
  rate_limited: number;
  in_flight: number;
  most_in_flight: number;
  request_bytes: number;
}

export interface TestServer {
  /** Without `/v1`. */
  url: string;
  /** Points `openai:` and `anthropic:` models, and bare ids, at this server. */
  env: { OPENAI_BASE_URL: string; ANTHROPIC_BASE_URL: string };
  /** Those that reached the script. */
  requests: ServerRequest[];
  batches: ServerBatch[];
  stats: ServerStats;
  close(): Promise<void>;
}

const REPLY_PATHS = ["/v1/chat/completions", "/v1/messages", "/v1/embeddings"];

function bodyOf(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

function send(response: ServerResponse, body: unknown, { status = 200, headers, fault }: ServerReply = {}): void {
  if (fault === "stall") return;
  if (fault === "reset") {
    response.destroy();
    return;
  }
  const whole = typeof body === "string" ? body : JSON.stringify(body);
  const text = fault ? whole.slice(0, whole.length / 2) : whole;
  const length = Buffer.byteLength(fault === "stall-body" ? whole : text);
  response.writeHead(status, { "content-type": "application/json", "content-length": length, ...headers });
  if (fault === "stall-body") response.write(text);
  else response.end(text);
}

/** A provider on a free port of this machine, which speaks the OpenAI and Anthropic protocols and says what it is told. */
export async function startServer(
  script: ServerScript = () => undefined,
  options: ServerOptions = {},
): Promise<TestServer> {
  const { latencyMs = 0, record = true } = options;
  const requests: ServerRequest[] = [];
  const stats = { received: 0, answered: 0, rate_limited: 0, in_flight: 0, most_in_flight: 0, request_bytes: 0 };
  const draw = options.rateLimit && tokenBucket(options.rateLimit);
  const inTurn = slotted(options.slots ?? Number.POSITIVE_INFINITY);
  const { batches, route } = batchService(answer, options.manualBatches ?? false);
  let scripted = 0;

  async function answer(read: Omit<ServerRequest, "index">): Promise<[unknown, ServerReply]> {
    const request = { ...read, index: scripted++ };
    if (record) requests.push(request);
    const said = await script(request);
    const reply = typeof said === "string" ? { text: said } : (said ?? {});
    return [responseBody(request, reply), reply];
  }

  async function serveReply(request: Omit<ServerRequest, "index">, response: ServerResponse): Promise<void> {
    const drawn = draw?.(request);
    if (drawn && !drawn.allowed) {
      stats.rate_limited++;
      const error = { type: "rate_limit_error", message: "Rate limit reached." };
      return send(response, { error }, { status: 429, headers: drawn.headers });
    }
    stats.most_in_flight = Math.max(stats.most_in_flight, ++stats.in_flight);
    response.on("close", () => stats.in_flight--);
    const [body, reply] = await inTurn(async () => {
      const answered = await answer(request);
      const delay = answered[1].delayMs ?? (typeof latencyMs === "function" ? latencyMs() : latencyMs);
      if (delay > 0) await sleep(delay);
      return answered;
    });
    if (response.destroyed) return;
    if (!reply.fault && !reply.error && (reply.status ?? 200) === 200) stats.answered++;
    send(response, body, { ...reply, headers: { ...drawn?.headers, ...reply.headers } });
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers } = request;
    const path = request.url!.split("?")[0]!;
    const body = await bodyOf(request);
    const asksReply = REPLY_PATHS.includes(path);
    if (asksReply) stats.received++;
    if (options.key && headers.authorization !== `Bearer ${options.key}`) {
      const error = { type: "authentication_error", message: `Incorrect API key: ${headers.authorization}` };
      return send(response, { error }, { status: 401 });
    }
    if (asksReply) {
      stats.request_bytes += body.length;
      return serveReply({ ...readRequest(path, headers, JSON.parse(body.toString())), batch: false }, response);
    }
    if (path === "/v1/models") return send(response, { data: (options.models ?? []).map((id) => ({ id })) });
    const routed = await route({ method: request.method!, path, headers, body });
    if (routed !== undefined) return send(response, routed, options.spoil?.(request.method!, path));
    send(response, { error: { type: "not_found_error", message: `There is no ${path}.` } }, { status: 404 });
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    serve(request, response).catch((error) => send(response, { error: { message: String(error) } }, { status: 500 }));
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: { OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url },
    requests,
    batches,
    stats,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
