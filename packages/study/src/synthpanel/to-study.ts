import { checked, InputError, type JsonSchema, settingsSchema } from "@sondage/core";
import type { Instrument } from "@sondage/instruments";
import type { Env } from "@sondage/llm";
import { z } from "zod";
import { type SourceDocument, sourceOf } from "../file/document.ts";
import { type Study, studyFrom } from "../file/study.ts";
import { defaultModel, type ModelList, modelBlocks, modelList, modelResolver } from "./models.ts";
import { runSchemas, schemaNamed } from "./named-schemas.ts";
import { shortHash } from "./outputs.ts";
import type { PersonaEntry } from "./persona-file.ts";
import { toInstrument } from "./to-instrument.ts";
import { toPanel } from "./to-panel.ts";
import type { Variables } from "./variables.ts";

/** What `panel run` and the MCP tools ask for, under synthpanel's names. */
export interface PanelRequest {
  title: string;
  personas: PersonaEntry[];
  instrument: SourceDocument;
  vars?: Variables;
  allow_unresolved?: boolean;
  /** The template's text. */
  prompt_template?: string;
  response_schema?: JsonSchema;
  extract_schema?: string | JsonSchema;
  model?: string;
  /** Each is `NAME` or `NAME:WEIGHT`. */
  models?: string[];
  blend?: boolean;
  /** By persona name. */
  persona_models?: Record<string, string>;
  temperature?: number;
  top_p?: number;
  /** True by default. */
  synthesis?: boolean;
  synthesis_model?: string;
  synthesis_prompt?: string;
  synthesis_temperature?: number;
  /** The share of answers that failed calls may leave out of a synthesis. None by default. */
  failure_threshold?: number;
  variants?: number;
  keep_originals?: boolean;
  seed?: number;
}

/** What synthpanel's outputs say of a run that the study itself does not. */
export interface PanelContext {
  /** `ensemble` and `blend`: everyone answers on every model. */
  mode: "panel" | "ensemble" | "blend";
  /** As the user named it. */
  model: string;
  /** The `provider:id` of each model as the user named it. */
  names: Record<string, string>;
  /** A hash of the questions and of who is asked them. */
  asked: string;
  notes: string[];
}

const { temperature, top_p } = settingsSchema.shape;

const rangesSchema = z.object({
  temperature,
  top_p,
  synthesis_temperature: temperature,
  variants: z.int().min(0).max(20, "Ask for at most 20 variants of each persona.").optional(),
});

/** Each persona's own model, if it has one: by name, from its file, or from a weighted split. */
function ownModels({ personas, persona_models = {} }: PanelRequest, split: ModelList | undefined) {
  const stranger = Object.keys(persona_models).find((name) => !personas.some((persona) => persona.name === name));
  if (stranger !== undefined) throw new InputError(`persona_models names "${stranger}", who is not on the panel.`);
  const named = new Map<unknown, string>(Object.entries(persona_models));
  const blocks = split ? modelBlocks(split, personas.length) : [];
  return personas.map(
    ({ name, model, llm_overrides }, index) => named.get(name) ?? model ?? llm_overrides?.model ?? blocks[index],
  );
}

function synthesisOf(request: PanelRequest, resolve: (name: string) => string): Instrument["synthesis"] {
  if (request.synthesis === false) return false;
  const { synthesis_model: model, synthesis_prompt: instruction, synthesis_temperature: temperature } = request;
  const { failure_threshold } = request;
  return { model: model && resolve(model), instruction: instruction || undefined, temperature, failure_threshold };
}

/** Translates a request into an ordinary survey, and checks it. It makes no call. */
export async function toStudy(request: PanelRequest, env: Env): Promise<{ study: Study; context: PanelContext }> {
  const { temperature, top_p, variants } = checked(rangesSchema, request, "The settings");
  const list = request.models && modelList(request.models);
  if (request.blend && !list) throw new InputError("--blend needs --models, such as --models haiku:3,gemini:1.");
  const mode = request.blend ? "blend" : list && !list.weighted ? "ensemble" : "panel";

  const notes: string[] = [];
  const names = new Map<string, string>();
  const resolver = await modelResolver(env, notes);
  const resolve = (name: string): string => names.set(name, resolver(name)).get(name)!;
  const targets = list?.names.map(resolve) ?? [];
  if (new Set(targets).size < targets.length) throw new InputError(`"${request.models}" names one model twice.`);
  const own = mode === "panel" ? ownModels(request, list) : [];
  if (mode !== "panel" && ownModels(request, undefined).some(Boolean)) {
    notes.push("Everyone answers on every model of the list, so no persona's own model is used.");
  }
  const shared = own.length > 0 && own.every(Boolean) ? own[0] : undefined;
  const model = list?.names[0] ?? request.model ?? shared ?? defaultModel(env);
  const fielding =
    mode === "panel"
      ? { model: resolve(model) }
      : { models: Object.fromEntries(targets.map((target, index) => [target, list!.weights[index]])), blend: true };

  const { instrument, promptTemplate, ...translated } = await toInstrument(request.instrument, {
    vars: request.vars,
    allowUnresolved: request.allow_unresolved,
    schema: request.response_schema,
    extract: request.extract_schema ? schemaNamed(request.extract_schema, runSchemas) : undefined,
    // An ensemble compares models, and is summarised only where a route or a pipe needs it.
    synthesis: mode === "ensemble" && request.synthesis !== false ? undefined : synthesisOf(request, resolve),
  });
  const assigned = own.map((name) => name && resolve(name));
  const described = toPanel(request.personas, assigned, request.prompt_template ?? promptTemplate);
  const spec = {
    title: request.title,
    seed: request.seed,
    ...fielding,
    settings: { temperature, top_p },
    panel: { ...described.panel, ...(variants && { variants, keep_originals: request.keep_originals }) },
    instrument: { ...instrument, system_prompt: described.systemPrompt },
  };
  notes.push(...translated.notes, ...described.notes);
  const study = await studyFrom(sourceOf(spec, request.title));
  const asked = shortHash([instrument.rounds, request.personas.map(({ name }) => name), variants || 0]);
  return { study, context: { mode, model, names: Object.fromEntries(names), asked, notes } };
}
