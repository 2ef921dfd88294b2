import { existsSync } from "node:fs";
import { DEMO, isInputError, nearest } from "@sondage/core";
import { openJournal } from "./journal/journal.ts";
import { type Catalog, type CatalogOptions, configPath, loadCatalog } from "./models/catalog.ts";
import { type ProviderStatus, statusOf } from "./models/endpoint.ts";
import type { Models } from "./models/model.ts";
import type { Price } from "./models/prices.ts";
import { openState } from "./runner/open.ts";
import type { Clients } from "./wire/clients.ts";
import { faultOf } from "./wire/responses.ts";

export interface ProviderCheck extends ProviderStatus {
  /** `unlisted`: the server answers, but lists no models. `unchecked`: it is not set up, or no model named it. */
  state: "ok" | "unlisted" | "failed" | "unchecked";
  message: string;
  /** The ids that it says it serves. */
  models: string[];
}

export interface ModelCheck {
  /** As it was given. */
  name: string;
  /** `provider:id`; `null` if the name cannot be resolved. */
  resolved: string | null;
  ok: boolean;
  message: string;
  /** Dollars per million tokens. */
  price: Price | null;
}

export interface DoctorReport {
  ok: boolean;
  /** The user's config file, if there is one. */
  config: string | null;
  providers: ProviderCheck[];
  models: ModelCheck[];
  aliases: Record<string, string>;
}

const TIMEOUT_MS = 15_000;

async function checkProvider(status: ProviderStatus, clients: Clients): Promise<ProviderCheck> {
  try {
    const client = await clients.of(status.provider);
    const options = { signal: AbortSignal.timeout(TIMEOUT_MS) };
    try {
      // OpenRouter lists its models to anybody, so that proves nothing about the key.
      if ("openai" in client && status.provider === "openrouter") await client.openai.get("/key", options);
      const page = await ("openai" in client
        ? client.openai.models.list(options)
        : client.anthropic.models.list({ limit: 1000 }, options));
      // Gemini lists "models/ID".
      const models = page.data.map(({ id }) => id.replace(/^models\//, ""));
      if (models.length > 0) return { ...status, state: "ok", message: `Models served: ${models.length}.`, models };
    } catch (error) {
      const { kind, message } = faultOf(error, client.endpoint);
      if (kind !== "model") return { ...status, state: "failed", message, models: [] };
    }
    return { ...status, state: "unlisted", message: "It answers, but lists no models.", models: [] };
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { ...status, state: "failed", message: error.message, models: [] };
  }
}

function checkModel(name: string, models: Models, providers: ProviderCheck[]): ModelCheck {
  const model = models.named(name);
  const found = { name, resolved: model.name, price: model.tariff?.(0) ?? null };
  if (model.provider === DEMO) return { ...found, ok: true, message: "It is simulated, and needs nothing." };
  const provider = providers.find((each) => each.provider === model.provider)!;
  if (provider.state !== "ok") return { ...found, ok: provider.state !== "failed", message: provider.message };
  // A list may give a dated snapshot for an id, Ollama adds a tag, and OpenRouter leaves out its variants.
  const stem = (id: string) => id.replace(/(-\d{8}|:(latest|nitro|floor|online))$/, "");
  if (provider.models.some((id) => stem(id) === stem(model.model))) {
    return { ...found, ok: true, message: `${model.provider} serves it.` };
  }
  const guess = nearest(model.model, provider.models);
  const hint = guess ? `Did you mean "${guess}"?` : `It lists ${provider.models.slice(0, 5).join(", ")}.`;
  // Azure lists base models and not deployments, and llama.cpp answers to any name.
  const ok = model.provider === "azure" || model.provider === "llamacpp";
  return { ...found, ok, message: `${model.provider} does not list "${model.model}". ${hint}` };
}

function checkProviders(catalog: Catalog, clients: Clients, named: Set<string> | undefined): Promise<ProviderCheck[]> {
  const checks = [...catalog.providers.values()].map((provider) => {
    const status = statusOf(provider, catalog.env);
    if (named ? named.has(provider.name) : status.configured) return checkProvider(status, clients);
    const unset = provider.local
      ? `Name a model, as ${provider.name}:ID, to check it.`
      : `Set ${provider.key_variables[0]}.`;
    return { ...status, state: "unchecked" as const, message: status.configured ? "Not checked." : unset, models: [] };
  });
  return Promise.all(checks);
}

/**
 * Checks keys, addresses and models, at no cost: it asks only for lists of models. With `models` it contacts their
 * providers; without, every provider that has a key or an address set.
 */
export async function doctor(options: CatalogOptions & { models?: string[] } = {}): Promise<DoctorReport> {
  const catalog = await loadCatalog(options);
  const journal = openJournal();
  const { state, clients } = await openState(journal, options);
  try {
    const names = options.models ?? [];
    const unresolved = new Map<string, string>();
    const named = new Set<string>();
    for (const name of names) {
      try {
        named.add(state.models.named(name).provider);
      } catch (error) {
        if (!isInputError(error)) throw error;
        unresolved.set(name, error.message);
      }
    }
    const providers = await checkProviders(catalog, clients, names.length > 0 ? named : undefined);
    const models = names.map((name) =>
      unresolved.has(name)
        ? { name, resolved: null, ok: false, message: unresolved.get(name)!, price: null }
        : checkModel(name, state.models, providers),
    );
    const config = configPath(catalog.env);
    return {
      ok: models.every(({ ok }) => ok) && providers.every((each) => each.state !== "failed"),
      config: config && existsSync(config) ? config : null,
      providers,
      models,
      aliases: Object.fromEntries(catalog.aliases),
    };
  } finally {
    journal.close();
    await clients.close();
  }
}
