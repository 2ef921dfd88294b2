import { Readable } from "node:stream";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import type { Env } from "../models/catalog.ts";
import { type Endpoint, isLoopback } from "../models/endpoint.ts";

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** A whole response, as it arrived. The SDKs lose some error bodies, and take some errors for successes. */
export interface Received {
  status: number;
  headers: ResponseHeaders;
  text: string;
}

/** Passed through an SDK's `fetchOptions` by a call that wants the response itself. */
export interface Exchange {
  /** Covers the body as well as the headers. */
  signal: AbortSignal;
  headers?: Record<string, string>;
  received?: Received;
  error?: unknown;
}

/** The SDKs add headers from the environment, which may hold another provider's key. Only these pass. */
const SDK_HEADERS = ["accept", "content-type", "user-agent", "anthropic-version"];

const SILENT_DOWNLOAD_MS = 120_000;
const NO_HEADERS = new Headers();

export function dispatcherFor({ url }: Endpoint, env: Env): Dispatcher {
  // The runner sets each deadline, from what it has seen of the server.
  const options = { headersTimeout: 0, bodyTimeout: 0 };
  const httpProxy = env.http_proxy ?? env.HTTP_PROXY ?? "";
  const httpsProxy = env.https_proxy ?? env.HTTPS_PROXY ?? "";
  if (isLoopback(url) || !(httpProxy || httpsProxy)) return new Agent(options);
  return new EnvHttpProxyAgent({ ...options, httpProxy, httpsProxy, noProxy: env.no_proxy ?? env.NO_PROXY ?? "" });
}

/**
 * A `fetch` for the SDKs that sends only this endpoint's credentials and follows no redirect. For an `Exchange` it
 * skips web streams and `Response`, which cost more CPU than all the rest of a call.
 */
export function fetchFor(endpoint: Endpoint, dispatcher: Dispatcher): typeof fetch {
  const { origin } = new URL(endpoint.url);

  async function request(url: string, init: RequestInit, exchange: Exchange | undefined) {
    if (!url.startsWith(`${origin}/`)) throw new Error(`Refused to send ${endpoint.provider.name}'s key to ${url}.`);
    const headers: Record<string, string> = {};
    for (const name of SDK_HEADERS) {
      const value = (init.headers as Headers).get(name);
      if (value) headers[name] = value;
    }
    let body = init.body as string | Buffer | undefined;
    if (init.body && typeof init.body !== "string") {
      const encoded = new Response(init.body);
      headers["content-type"] ??= encoded.headers.get("content-type")!;
      body = Buffer.from(await encoded.arrayBuffer());
    }
    Object.assign(headers, endpoint.headers, exchange?.headers);
    const method = init.method as Dispatcher.HttpMethod;
    const signal = exchange?.signal ?? init.signal;
    const bodyTimeout = exchange ? 0 : SILENT_DOWNLOAD_MS;
    return dispatcher.request({ origin, path: url.slice(origin.length), method, headers, body, signal, bodyTimeout });
  }

  return async (input, init: RequestInit & { exchange?: Exchange } = {}) => {
    const url = String(input);
    // The OpenAI SDK fetches an empty data URL to learn which FormData is in use.
    if (url === "data:,") return new Response("");
    const { exchange } = init;
    if (!exchange) {
      const { statusCode: status, headers, body } = await request(url, init, undefined);
      return new Response(Readable.toWeb(body) as ReadableStream, {
        status,
        headers: headers as Record<string, string>,
      });
    }
    try {
      const { statusCode: status, headers, body } = await request(url, init, exchange);
      exchange.received = { status, headers, text: await body.text() };
    } catch (error) {
      exchange.error = error;
      throw error;
    }
    return { ok: true, status: 200, url, headers: NO_HEADERS } as Response;
  };
}
