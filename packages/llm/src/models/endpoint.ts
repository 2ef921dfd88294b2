import { InputError } from "@sondage/core";
import { type CatalogOptions, type Env, loadCatalog } from "./catalog.ts";
import type { Provider } from "./providers.ts";

/** Where one provider's requests go. It holds the key, so it is never stored, logged or put in a job. */
export interface Endpoint {
  provider: Provider;
  url: string;
  key: string | undefined;
  /** The address is not the provider's own, so the server may be any compatible one. */
  custom: boolean;
  headers: Record<string, string>;
}

/** What may be shown of a provider's setup. */
export interface ProviderStatus {
  provider: string;
  /** The variable that holds its key, if one does. */
  key_variable: string | null;
  /** The variables that it reads a key from. */
  key_variables: string[];
  /** Its address was set in the environment. */
  custom_url: boolean;
  /** It runs on the user's own machine, and needs no key. */
  local: boolean;
  /** It has a key, or an address that may need none. */
  configured: boolean;
}

const keyVariable = (provider: Provider, env: Env) => provider.key_variables.find((name) => env[name]?.trim());
const customUrl = (provider: Provider, env: Env) => (provider.url_variable && env[provider.url_variable]?.trim()) || "";

export function isLoopback(url: string): boolean {
  return URL.canParse(url) && /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname);
}

/** A local provider on this machine. Elsewhere, somebody may be charging for it. */
export function isFree(provider: Provider, env: Env): boolean {
  return provider.local && isLoopback(customUrl(provider, env) || (provider.base_url ?? ""));
}

/** The address in the form that the provider's SDK expects, whether or not it was written with its version. */
function apiRoot(provider: Provider, given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    const place = provider.url_variable ?? `The base_url of ${provider.name}`;
    throw new InputError(`${place} must be a plain http or https address, such as http://localhost:8000/v1.`);
  }
  const path = url.pathname.split("/").filter(Boolean).join("/");
  const root = path ? `${url.origin}/${path}` : url.origin;
  if (provider.protocol === "anthropic") return root.replace(/\/v1$/, "");
  if (/(^|\/)v\d/.test(path)) return root;
  if (provider.base_url?.startsWith(`${root}/`) && /\/v\d/.test(provider.base_url)) return provider.base_url;
  return provider.name === "azure" && !path ? `${root}/openai/v1` : `${root}/v1`;
}

/** @throws InputError when the provider lacks an address, or a key that it needs. */
export function endpointOf(provider: Provider, env: Env): Endpoint {
  const given = customUrl(provider, env) || provider.base_url;
  if (!given) throw new InputError(`Set ${provider.url_variable ?? "base_url"} to the address of ${provider.name}.`);
  const url = apiRoot(provider, given);
  const custom = provider.base_url !== undefined && url !== apiRoot(provider, provider.base_url);
  const variable = keyVariable(provider, env);
  const key = variable && env[variable]!.trim();
  if (!key && !custom && !provider.local && provider.key_variables.length > 0) {
    throw new InputError(
      `There is no key for ${provider.name}. Set ${provider.key_variables.join(" or ")}. ` +
        `With no key, use the model "demo", or --offline to rebuild a saved run.`,
    );
  }
  if (key && /[^\x21-\x7e]/.test(key)) {
    throw new InputError(`${variable} holds a space or a character that no key has. Copy the key again.`);
  }
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  if (provider.name === "openai" && !custom) {
    if (env.OPENAI_ORG_ID) headers["openai-organization"] = env.OPENAI_ORG_ID;
    if (env.OPENAI_PROJECT_ID) headers["openai-project"] = env.OPENAI_PROJECT_ID;
  }
  return { provider, url, key, custom, headers };
}

export function statusOf(provider: Provider, env: Env): ProviderStatus {
  const variable = keyVariable(provider, env) ?? null;
  const custom = customUrl(provider, env) !== "";
  return {
    provider: provider.name,
    key_variable: variable,
    key_variables: provider.key_variables,
    custom_url: custom,
    local: provider.local,
    configured: variable !== null || custom || provider.key_variables.length === 0,
  };
}

/** Which providers have a key or an address, without the keys. It makes no request. */
export async function listProviders(options: CatalogOptions = {}): Promise<ProviderStatus[]> {
  const { providers, env } = await loadCatalog(options);
  return [...providers.values()].map((provider) => statusOf(provider, env));
}
