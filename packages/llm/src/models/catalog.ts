import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checked, DEMO, InputError, textSchema } from "@sondage/core";
import { z } from "zod";
import { type Price, priceSchema } from "./prices.ts";
import {
  builtInAliases,
  builtInProviders,
  type Provider,
  type ProviderDefinition,
  providerSchema,
} from "./providers.ts";

export type Env = Record<string, string | undefined>;

export interface CatalogOptions {
  /** Where keys, endpoints and the user's config file are found. Default: `process.env`. */
  env?: Env;
  /** Aliases that win over the built-in ones, the user's file and the environment. In a list, the later win. */
  aliases?: Record<string, string> | Record<string, string>[];
  /** More providers, by name. They come from code or the user's own config, never from a study file. */
  providers?: Record<string, ProviderDefinition>;
}

/** The providers and names that this user can reach. */
export interface Catalog {
  env: Env;
  providers: Map<string, Provider>;
  aliases: Map<string, string>;
  prices: Record<string, Price>;
}

const aliasesSchema = z.record(z.string(), textSchema);
const providersSchema = z.record(z.string(), providerSchema);
const configSchema = z.strictObject({
  aliases: aliasesSchema.nullish(),
  // Each is checked once it has been laid over any built-in provider of its name.
  providers: z.record(z.string(), z.looseObject({})).nullish(),
  prices: z.record(z.string(), priceSchema).nullish(),
  plugins: z.array(textSchema).nullish(),
});

const registered: Record<string, ProviderDefinition> = {};

/** Adds a provider for all later work in this process. */
export function registerProvider(name: string, definition: ProviderDefinition): void {
  if ([DEMO, ...Object.keys({ ...builtInProviders, ...registered })].includes(name.toLowerCase())) {
    throw new InputError(`There is already a provider called "${name}". Choose another name.`);
  }
  registered[name.toLowerCase()] = checked(providerSchema, definition, `The provider "${name}"`);
}

/** Where the user's own settings are. An environment with no home has none. */
export function configPath(env: Env = process.env): string | undefined {
  const home = env.HOME || env.USERPROFILE;
  const folder = env.XDG_CONFIG_HOME || (home && join(home, ".config"));
  return folder ? join(folder, "sondage", "config.yaml") : undefined;
}

function parsed(read: () => unknown, what: string): unknown {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${what} cannot be read: ${(error as Error).message.split("\n")[0]}`, { cause: error });
  }
}

/** The user's own settings. */
export async function readConfig(env: Env): Promise<z.output<typeof configSchema>> {
  const path = configPath(env);
  if (!path || !existsSync(path)) return {};
  const { parse } = await import("yaml");
  return checked(configSchema, parsed(() => parse(readFileSync(path, "utf8")), path) ?? {}, path);
}

function environmentAliases(env: Env): Record<string, string> {
  const what = 'SONDAGE_MODEL_ALIASES (JSON such as {"fast": "openai:gpt-6-luna"})';
  return checked(
    aliasesSchema,
    parsed(() => JSON.parse(env.SONDAGE_MODEL_ALIASES || "{}"), what),
    what,
  );
}

export async function loadCatalog(options: CatalogOptions = {}): Promise<Catalog> {
  const env = options.env ?? process.env;
  const config = await readConfig(env);
  const aliases = [builtInAliases, config.aliases ?? {}, environmentAliases(env), options.aliases ?? {}].flat();
  const known = { ...builtInProviders, ...registered };
  const own = Object.entries(config.providers ?? {}).map(([name, each]) => [name, { ...known[name], ...each }]);
  const providers = {
    ...checked(providersSchema, { ...known, ...Object.fromEntries(own) }, `${configPath(env)}, providers`),
    ...checked(providersSchema, options.providers ?? {}, "providers"),
  };
  return {
    env,
    providers: new Map(
      Object.entries(providers).map(([name, each]) => [name.toLowerCase(), { ...each, name: name.toLowerCase() }]),
    ),
    aliases: new Map(aliases.flatMap((source) => Object.entries(source))),
    prices: config.prices ?? {},
  };
}
