import { type ChatRequest, isInputError } from "@sondage/core";
import { type CatalogOptions, loadCatalog } from "../models/catalog.ts";
import type { Endpoint } from "../models/endpoint.ts";
import type { Provider } from "../models/providers.ts";
import { allowancesOf, retryAfter } from "./allowances.ts";
import { messagesBody, versionHeader } from "./anthropic.ts";
import { type Client, Clients } from "./clients.ts";
import { networkFault } from "./faults.ts";
import type { Exchange, Received } from "./http.ts";
import { chatBody } from "./openai.ts";
import { jsonOrText, readResponse } from "./responses.ts";
import type { Delivery, Job, Transport } from "./transport.ts";

type LimitField = Provider["limit_field"];

/** Ollama, behind OPENAI_BASE_URL, would ignore OpenAI's newer field and write without limit. */
export function limitFieldOf({ provider, custom }: Endpoint, model: string): LimitField {
  const compatible = provider.name === "openai" && custom && !/^(gpt-\d|o\d)/.test(model);
  return compatible ? "max_tokens" : provider.limit_field;
}

function post(client: Client, job: Job, limitField: LimitField, exchange: Exchange): Promise<unknown> {
  const { request, model } = job;
  const options = { fetchOptions: { exchange } as object };
  if ("anthropic" in client) {
    const chat = request as ChatRequest;
    exchange.headers = versionHeader(chat);
    // `messages.create` prints a warning for every call to a model that is due to retire.
    return client.anthropic.post("/v1/messages", { ...options, body: messagesBody(job, chat) }).asResponse();
  }
  if (request.kind === "chat") {
    return client.openai.chat.completions.create(chatBody(job, request, limitField), options).asResponse();
  }
  return client.openai.embeddings
    .create({ model, input: request.inputs, encoding_format: "float" }, options)
    .asResponse();
}

function refusesField({ status, text }: Received, field: LimitField): boolean {
  return (
    (status === 400 || status === 422) &&
    text.includes(field) &&
    /unsupported|not supported|unrecognized|unknown|not permitted/i.test(text)
  );
}

/** Sends each job straight to its provider, through the official SDK. */
export class DirectTransport implements Transport {
  private readonly limitFields = new Map<string, LimitField>();

  constructor(private readonly clients: Clients) {}

  async prepare(provider: string): Promise<void> {
    await this.clients.of(provider);
  }

  async send(job: Job, signal: AbortSignal): Promise<Delivery> {
    let client: Client;
    try {
      client = await this.clients.of(job.provider);
    } catch (error) {
      if (!isInputError(error)) throw error;
      return { fault: { kind: "auth", message: error.message } };
    }
    const { endpoint } = client;
    if (job.request.kind === "embedding" && ("anthropic" in client || !endpoint.provider.embeddings)) {
      return { fault: { kind: "model", message: `${job.provider} has no embeddings` } };
    }
    const name = `${job.provider}:${job.model}`;
    const usual = limitFieldOf(endpoint, job.model);
    const field = this.limitFields.get(name) ?? usual;
    const exchange: Exchange = { signal };
    try {
      await post(client, job, field, exchange);
    } catch (error) {
      if (!exchange.received) return { fault: networkFault(exchange.error ?? error, endpoint.url) };
    }
    const received = exchange.received!;
    if ("openai" in client && field === usual && refusesField(received, field)) {
      this.limitFields.set(name, field === "max_tokens" ? "max_completion_tokens" : "max_tokens");
      return this.send(job, signal);
    }
    const { status, headers, text } = received;
    const delivery = readResponse(endpoint, job, status, jsonOrText(text), retryAfter(headers));
    delivery.allowances = allowancesOf(headers);
    return delivery;
  }

  close(): Promise<void> {
    return this.clients.close();
  }
}

/** The transport that a runner uses by default. A queue's worker hands it the jobs that it takes. */
export async function directTransport(options: CatalogOptions = {}): Promise<Transport> {
  return new DirectTransport(new Clients(await loadCatalog(options)));
}
