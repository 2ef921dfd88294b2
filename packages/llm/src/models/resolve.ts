import { DEMO, InputError, nearest } from "@sondage/core";
import type { Catalog } from "./catalog.ts";

/** A model, with any alias resolved. */
export interface Target {
  provider: string;
  model: string;
}

/** `provider:` counts only for a known provider, so that `tiny:1b` is an id. */
function withProvider(name: string, catalog: Catalog): Target | undefined {
  if (name === DEMO) return { provider: DEMO, model: DEMO };
  const [, prefix, model] = /^([^:]+):(.*)$/s.exec(name.replace(/^openrouter\//, "openrouter:")) ?? [];
  const provider = prefix?.toLowerCase() ?? "";
  if (provider !== DEMO && !catalog.providers.has(provider)) return undefined;
  if (!model?.trim()) throw new InputError(`The model "${name}" names a provider but no model. Write ${provider}:ID.`);
  return { provider, model: model.trim() };
}

function byFamily(model: string, catalog: Catalog): Target | undefined {
  for (const { name, families } of catalog.providers.values()) {
    if (families.some((family) => model.startsWith(family))) return { provider: name, model };
  }
  return catalog.env.OPENAI_BASE_URL?.trim() && model ? { provider: "openai", model } : undefined;
}

/** Reads `provider:id`, an alias or a bare id. An alias is looked up once: it cannot name another alias. */
export function resolveModel(given: string, catalog: Catalog): Target {
  const name = given.trim();
  const id = catalog.aliases.get(name) ?? name;
  const target = withProvider(name, catalog) ?? withProvider(id, catalog) ?? byFamily(id, catalog);
  if (target) return target;
  const [prefix = "", ...rest] = id.split(":");
  const guess = nearest(prefix, rest.length > 0 ? catalog.providers.keys() : [...catalog.aliases.keys(), DEMO]);
  throw new InputError(
    `No provider is known for the model "${id}".${guess ? ` Did you mean "${[guess, ...rest].join(":")}"?` : ""} ` +
      `Write it as provider:id (${[...catalog.providers.keys()].join(", ")}), or set OPENAI_BASE_URL to its server.`,
  );
}
