import { existsSync } from "node:fs";
import { basename } from "node:path";
import { InputError, type JsonSchema } from "@sondage/core";
import { z } from "zod";
import { checkSource, parseSource } from "../file/document.ts";
import { filesIn } from "../file/files.ts";
import { instrumentShelf } from "../packs/instrument-packs.ts";
import { personaShelf } from "../packs/persona-packs.ts";
import { readFileOrPack } from "../packs/shelf.ts";
import { runSchemas } from "./named-schemas.ts";
import { type PanelOutcome, shortHash, withoutRouting } from "./outputs.ts";
import { personasIn } from "./persona-file.ts";
import type { Profile } from "./profiles.ts";
import { readPromptTemplate } from "./to-panel.ts";
import type { PanelRequest } from "./to-study.ts";
import { asTyped, type Variables, variablesSchema } from "./variables.ts";

/** The flags of `panel run` that say what to ask and how to judge the run. */
export interface PanelFlags {
  personas: string;
  instrument: string;
  model?: string;
  models?: string;
  blend?: boolean;
  temperature?: number;
  topP?: number;
  promptTemplate?: string;
  var?: string[];
  varsFile?: string;
  allowUnresolved?: boolean;
  synthesis: boolean;
  synthesisModel?: string;
  synthesisPrompt?: string;
  synthesisTemperature?: number;
  schema?: string;
  extractSchema?: string;
  variants?: number;
  seed?: number;
  strict?: boolean;
  failureThreshold: number;
}

async function variablesOf({ var: pairs = [], varsFile }: PanelFlags): Promise<Variables> {
  const source = varsFile && (await filesIn(".").document(varsFile));
  const filed = source && asTyped(checkSource(variablesSchema.nullable(), source) ?? {}, source);
  const given = pairs.map((pair) => {
    const at = pair.indexOf("=");
    if (at < 1) throw new InputError(`--var ${pair} has no name and value. Write it as --var NAME=VALUE.`);
    return [pair.slice(0, at).trim(), pair.slice(at + 1)];
  });
  return { ...(filed || {}), ...Object.fromEntries(given) };
}

/** Inline JSON, or the file that holds it. */
async function schemaOf(flag: string, given: string | undefined): Promise<JsonSchema | undefined> {
  if (given === undefined) return undefined;
  const source = given.trimStart().startsWith("{") ? parseSource(given, flag) : await filesIn(".").document(given);
  return checkSource(z.record(z.string(), z.unknown()), source);
}

/** The settings that a flag or a profile can give. The flag wins. */
function parametersOf(flags: PanelFlags, profile: Profile) {
  return {
    temperature: flags.temperature ?? profile.temperature,
    top_p: flags.topP ?? profile.top_p,
    synthesis_temperature: flags.synthesisTemperature ?? profile.synthesis_temperature,
    prompt_template: flags.promptTemplate ?? profile.prompt_template,
  };
}

/** Reads every file that the flags name. */
export async function requestFromFlags(flags: PanelFlags, profile: Profile): Promise<PanelRequest> {
  const { extractSchema: extract = "", failureThreshold } = flags;
  if (flags.model !== undefined && flags.models !== undefined)
    throw new InputError("Give --model or --models, not both.");
  if (failureThreshold < 0 || failureThreshold > 1)
    throw new InputError("--failure-threshold is a share, from 0 to 1.");
  if (flags.variants === 0) throw new InputError("--variants is from 1 to 20. Leave it out for none.");
  const { model, models } = (flags.model ?? flags.models) === undefined ? profile : flags;
  const { prompt_template, ...settings } = parametersOf(flags, profile);
  const namesSchema = Object.hasOwn(runSchemas, extract) && !existsSync(extract);
  return {
    title: basename(flags.instrument),
    personas: personasIn(await readFileOrPack(personaShelf, flags.personas)),
    instrument: await readFileOrPack(instrumentShelf, flags.instrument),
    vars: await variablesOf(flags),
    allow_unresolved: flags.allowUnresolved,
    prompt_template: prompt_template && (await readPromptTemplate(prompt_template)),
    response_schema: await schemaOf("--schema", flags.schema),
    extract_schema: namesSchema ? extract : await schemaOf("--extract-schema", flags.extractSchema),
    ...{ model, models: models?.split(","), blend: flags.blend, ...settings },
    synthesis: flags.synthesis,
    synthesis_model: flags.synthesisModel ?? profile.synthesis_model,
    synthesis_prompt: flags.synthesisPrompt,
    failure_threshold: flags.strict ? 0 : failureThreshold,
    ...{ variants: flags.variants, keep_originals: false, seed: flags.seed },
  };
}

/** The exit status of `panel run`, and why it is not 0. */
export function judgePanel(
  { common, lacksSynthesis }: PanelOutcome,
  { strict, failureThreshold }: Pick<PanelFlags, "strict" | "failureThreshold">,
) {
  const { errored_pairs, total_pairs, failure_rate } = common.failure_stats;
  const failures = `${errored_pairs} of ${total_pairs} answers failed`;
  if (common.status === "waiting") return { code: 0, invalid: true, reason: "The run waits for its batch." };
  if (strict && errored_pairs > 0) return { code: 3, invalid: true, reason: `${failures}, and --strict allows none.` };
  if (failure_rate > failureThreshold) {
    return { code: 2, invalid: true, reason: `${failures}, above the threshold of ${failureThreshold}.` };
  }
  if (common.abort_reason || total_pairs === 0) return { code: 2, invalid: true, reason: "The run stopped early." };
  if (lacksSynthesis) return { code: 2, invalid: false, reason: "A synthesis is missing." };
  return { code: 0, invalid: false, reason: undefined };
}

/** The outcome as `panel run` reports it. A run that is invalid has no synthesis, which would pass for the whole panel's. */
export function printedPanel(given: PanelOutcome, flags: PanelFlags, profile: Profile) {
  const { invalid: run_invalid } = judgePanel(given, flags);
  const outcome = run_invalid ? { ...given, run: { ...given.run, synthesis: null } } : given;
  const { result_id, common, context, ensemble, questions } = outcome;
  const about = { ...common, questions, run_invalid, result_id };
  if (context.mode === "ensemble") {
    return { outcome, message: "Ensemble complete", payload: { ...ensemble, ...about } };
  }
  const run = withoutRouting(outcome);
  const metadata = {
    ...run.metadata,
    ...(profile.name && { profile: profile.name, profile_hash: shortHash(profile) }),
  };
  const payload = { ...run, metadata, parameters: parametersOf(flags, profile), ...about };
  return { outcome, message: "Panel complete", payload };
}
