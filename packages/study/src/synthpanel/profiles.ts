import { existsSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { InputError, settingsSchema, suggest, textSchema } from "@sondage/core";
import type { Env } from "@sondage/llm";
import { z } from "zod";
import { checkSource, type SourceDocument, sourceOf } from "../file/document.ts";
import { filesIn } from "../file/files.ts";
import { fileOf, idsIn, settingsFolder } from "../packs/data-folder.ts";
import type { CallOptions } from "./single-calls.ts";

const { temperature, top_p } = settingsSchema.shape;

const profileSchema = z.object({
  name: textSchema.optional(),
  model: textSchema.optional(),
  models: z.union([textSchema, z.array(textSchema).transform((names) => names.join(","))]).optional(),
  temperature,
  top_p,
  synthesis_model: textSchema.optional(),
  synthesis_temperature: temperature,
  prompt_template: textSchema.optional(),
  max_cost: z.number().min(0).optional(),
});

export type Profile = z.infer<typeof profileSchema>;

const bundledProfiles: Record<string, Profile> = {
  default: {},
  consumer: { model: "haiku", temperature: 0.7 },
  research: { models: "haiku:0.5,gemini:0.5", temperature: 1 },
};

async function profileNamed(given: string, env: Env): Promise<SourceDocument> {
  const name = /\.ya?ml$/.test(given) ? basename(given, extname(given)) : given;
  if (Object.hasOwn(bundledProfiles, name)) return sourceOf(bundledProfiles[name], name);
  const folders = ["profiles", join(settingsFolder(env), "profiles")];
  const path = folders.map((folder) => fileOf(folder, name, ".yaml")).find(existsSync);
  if (path) return filesIn(".").document(path);
  const known = [...Object.keys(bundledProfiles), ...folders.flatMap((folder) => idsIn(folder, ".yaml"))];
  throw new InputError(`There is no profile "${name}". ${suggest(name, known)}`);
}

/** The settings in a config file or a named profile; none if neither is given. */
export async function readProfile(
  { config, profile }: { config?: string; profile?: string },
  env: Env = process.env,
): Promise<Profile> {
  if (config !== undefined && profile !== undefined) throw new InputError("Give --config or --profile, not both.");
  if (config === undefined && profile === undefined) return {};
  const source = await (config === undefined ? profileNamed(profile!, env) : filesIn(".").document(config));
  const written = checkSource(z.record(z.string(), z.unknown()).nullable(), source) ?? {};
  // Other unknown keys do no harm, but this one would leave a run with no cap.
  const budget = Object.keys(written).find((key) => key !== "max_cost" && /cost|budget|spend|usd|^cap$/i.test(key));
  if (budget) {
    const place = `${source.name}, line ${source.lineOf([budget])}`;
    throw new InputError(`${place}: "${budget}" sets no cap. Write "max_cost: 2.50" for a cap in dollars.`);
  }
  const value = Object.fromEntries(Object.entries(written).filter(([, each]) => each !== null));
  return { name: basename(source.name, extname(source.name)), ...checkSource(profileSchema, { ...source, value }) };
}

/** What a profile means for a job that has one model and no panel. */
export function callOptionsOf({ model, temperature, top_p, max_cost }: Profile, chosen?: string): CallOptions {
  return { model: chosen ?? model, settings: { temperature, top_p }, maxCost: max_cost };
}
