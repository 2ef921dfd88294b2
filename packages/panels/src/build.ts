import { checked, checkTemplate, InputError, MAX_ATTEMPTS, type Runner, type Table, within } from "@sondage/core";
import type { FramedPanel } from "./frame.ts";
import { panelFromAudience, WRITTEN_FIELDS } from "./from-audience.ts";
import { panelFromData } from "./from-data.ts";
import { panelFromMargins } from "./from-margins.ts";
import { panelFromPersonas } from "./from-personas.ts";
import type { WritingOptions } from "./prompts.ts";
import { rakePanel } from "./rake.ts";
import { type PanelSpec, type PreparedPersona, panelSchema } from "./schema.ts";
import { usAdults } from "./us-adults/panel.ts";
import { checkVariantName, withVariants } from "./variants.ts";

/** The built-in panel, whose people are generated from published tables. */
export const US_ADULTS = "us-adults";

export interface BuildOptions extends WritingOptions {
  /** What `panelSource(spec)` names, loaded: a table for `data`, a table or a list for `personas`. */
  loaded?: Table | readonly PreparedPersona[];
  /** Needed only for `audience` and `variants`. */
  runner?: Runner;
}

/** The file or pack that the caller must load for a spec, if any. */
export function panelSource(spec: PanelSpec): { key: "data" | "personas"; name: string } | null {
  const key = spec.data === undefined ? "personas" : "data";
  const name = spec[key];
  return typeof name === "string" && name !== US_ADULTS ? { key, name } : null;
}

/**
 * The panel that a study file's `panel:` key describes. An error's `path` starts inside that key.
 * @throws Parked when a call for `audience` or `variants` cannot be answered now.
 */
export async function buildPanel(given: PanelSpec, options: BuildOptions = {}): Promise<FramedPanel> {
  const spec = checked(panelSchema, given, "panel");
  const { audience, template, variants, keep_originals: keepOriginals } = spec;
  const runner = (): Runner => {
    if (options.runner) return options.runner;
    throw new InputError("A model writes this panel's personas or variants, so buildPanel needs a runner.");
  };
  if (audience !== undefined) checkAudience(spec);
  const panel = audience
    ? finish(await panelFromAudience(audience, runner(), { ...options, n: spec.n!, template }), spec)
    : drawPanel(spec, options);
  return variants ? withVariants(panel, runner(), { ...options, count: variants, keepOriginals }) : panel;
}

/**
 * The most personas that a spec gives, and the most calls that writing them takes. It makes no call, and refuses what
 * `buildPanel` would.
 */
export function panelBounds(given: PanelSpec, options: BuildOptions = {}): { personas: number; calls: number } {
  const spec = checked(panelSchema, given, "panel");
  if (spec.audience !== undefined) checkAudience(spec);
  const originals = spec.audience ? spec.n! : drawPanel(spec, options).personas.length;
  const variants = originals * (spec.variants ?? 0);
  return { personas: originals + variants, calls: ((spec.audience ? originals : 0) + variants) * MAX_ATTEMPTS };
}

function checkAudience({ template = "", rake }: PanelSpec): void {
  within(["template"], () => checkTemplate(template, WRITTEN_FIELDS, "The persona template"));
  if (!rake) return;
  throw new InputError("Written personas have no categories to rake on. Use margins or data.", { path: ["rake"] });
}

function drawPanel(spec: PanelSpec, options: BuildOptions): FramedPanel {
  const panel = finish(drawFromSource(spec, options), spec);
  if (spec.variants) within(["variants"], () => checkVariantName(panel.frame.fields));
  return panel;
}

function drawFromSource(spec: PanelSpec, { seed, loaded }: BuildOptions): FramedPanel {
  const options = { ...spec, seed, keep: Object.keys(spec.rake?.targets ?? {}) };
  if (spec.margins) return panelFromMargins(spec.margins, { ...options, n: spec.n! });
  if (Array.isArray(spec.personas)) return panelFromPersonas(spec.personas, options);
  const source = panelSource(spec);
  if (!source) return usAdults({ ...options, n: usAdultsSize(spec) });
  if (!loaded) throw new InputError(`Load ${source.name} and pass it as the option loaded.`, { path: [source.key] });
  return source.key === "data" ? panelFromData(loaded as Table, options) : panelFromPersonas(loaded, options);
}

function usAdultsSize(spec: PanelSpec): number {
  const misplaced = (["weights", "id", "rows"] as const).find((key) => spec[key] !== undefined);
  if (misplaced) {
    throw new InputError(`${US_ADULTS} is generated, and has no ${misplaced}. Remove the key.`, { path: [misplaced] });
  }
  if (spec.n === undefined) throw new InputError(`${US_ADULTS} is generated, so it needs n, the number of personas.`);
  return spec.n;
}

function finish(panel: FramedPanel, { rake, credit }: PanelSpec): FramedPanel {
  const raked = rake ? within(["rake"], () => rakePanel(panel, rake.targets, rake)) : panel;
  return credit ? { ...raked, origin: { ...raked.origin, credit } } : raked;
}
