import type Anthropic from "@anthropic-ai/sdk";
import { InputError } from "@sondage/core";
import type OpenAI from "openai";
import type { Dispatcher } from "undici";
import type { Catalog } from "../models/catalog.ts";
import { type Endpoint, endpointOf } from "../models/endpoint.ts";

export type Client = { endpoint: Endpoint; dispatcher: Dispatcher } & ({ openai: OpenAI } | { anthropic: Anthropic });

/** For listing models and handling batches. A call to a model has the runner's deadline instead. */
const TIMEOUT_MS = 600_000;

async function connect(endpoint: Endpoint, catalog: Catalog): Promise<Client> {
  const { dispatcherFor, fetchFor } = await import("./http.ts");
  const dispatcher = dispatcherFor(endpoint, catalog.env);
  const options = {
    baseURL: endpoint.url,
    // Our fetch adds the real key. Given none, an SDK would look for one in the environment and in files.
    apiKey: "unused",
    fetch: fetchFor(endpoint, dispatcher),
    // The SDKs would retry billing errors, and could create a batch twice.
    maxRetries: 0,
    timeout: TIMEOUT_MS,
    logLevel: "off",
  } as const;
  if (endpoint.provider.protocol === "anthropic") {
    const { default: Sdk } = await import("@anthropic-ai/sdk");
    return { endpoint, dispatcher, anthropic: new Sdk({ ...options, authToken: null }) };
  }
  const { default: Sdk } = await import("openai");
  const openai = new Sdk({ ...options, organization: null, project: null, adminAPIKey: null });
  return { endpoint, dispatcher, openai };
}

/** One SDK client for each provider, loaded on first use. */
export class Clients {
  private readonly clients = new Map<string, Promise<Client>>();

  constructor(private readonly catalog: Catalog) {}

  /** @throws InputError when the provider is not set up. */
  of(name: string): Promise<Client> {
    if (!this.clients.has(name)) {
      const provider = this.catalog.providers.get(name);
      if (!provider) throw new InputError(`The provider "${name}" is not defined. Add it to your config file.`);
      this.clients.set(name, connect(endpointOf(provider, this.catalog.env), this.catalog));
    }
    return this.clients.get(name)!;
  }

  async close(): Promise<void> {
    const clients = await Promise.all(this.clients.values());
    this.clients.clear();
    await Promise.all(clients.map(({ dispatcher }) => dispatcher.destroy()));
  }
}
