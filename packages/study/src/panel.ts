import { counted, InputError, MAX_ATTEMPTS, suggest, type Table } from "@sondage/core";
import {
  beforeVariants,
  buildPanel,
  type FramedPanel,
  type PanelPrompts,
  type PanelSpec,
  type PreparedPersona,
  panelBounds,
  panelComposition,
  panelSource,
  preparedSchema,
  US_ADULTS,
  WRITTEN_FIELDS,
  withVariants,
} from "@sondage/panels";
import { type HumanData, panelSection, type Section } from "@sondage/report";
import { z } from "zod";
import { checkSource, under } from "./file/document.ts";
import type { Files } from "./file/files.ts";
import type { Conduct, Preparation, Stored } from "./kind.ts";
import { isPackName, packPersonas } from "./packs/in-study.ts";

/** A study's `panel:` key, resolved. */
export interface PanelPlan {
  spec: PanelSpec;
  /** The panel as far as it can be made without a model: before any variants, and `null` for an audience. */
  drawn: FramedPanel | null;
  /** The most personas that it can have. */
  size: number;
  /** Calls to write personas and variants. */
  calls: number;
}

const SAMPLE_PERSONAS = 3;

const personaFileSchema = z.union([preparedSchema, z.object({ personas: preparedSchema })]);

async function loadSource(spec: PanelSpec, files: Files): Promise<Table | PreparedPersona[] | undefined> {
  const source = panelSource(spec);
  if (!source) return undefined;
  return under([source.key], async () => {
    if (source.key === "personas" && isPackName(source.name, files)) return packPersonas(source.name);
    if (source.key === "data" || !/\.(ya?ml|json)$/i.test(source.name)) return files.table(source.name);
    const content = checkSource(personaFileSchema, await files.document(source.name));
    return Array.isArray(content) ? content : content.personas;
  });
}

/** Reads the panel's source and draws from it. An error's path starts at `panel`. */
export function preparePanel(spec: PanelSpec, { files, seed }: Preparation): Promise<PanelPlan> {
  return under(["panel"], async () => {
    const options = { seed, loaded: await loadSource(spec, files) };
    const drawn = spec.audience ? null : await buildPanel({ ...spec, variants: undefined }, options);
    if (drawn && !spec.variants) return { spec, drawn, size: drawn.personas.length, calls: 0 };
    const { personas, calls } = panelBounds(spec, options);
    return { spec, drawn, size: personas, calls: calls / MAX_ATTEMPTS };
  });
}

/** The drawn personas with every attribute that the whole panel will have; `null` for an audience. */
export function expectedPanel({ spec, drawn }: PanelPlan): FramedPanel | null {
  return drawn && spec.variants ? beforeVariants(drawn, spec.variants) : drawn;
}

/** Refuses a `by` that an audience's personas will not have, before any of them is paid for. */
export function checkAudienceGroups({ audience, variants }: PanelSpec, by: readonly string[] = []): void {
  const known = [...WRITTEN_FIELDS, ...(variants ? ["variant"] : [])];
  const unknown = by.find((name) => !known.includes(name));
  if (audience === undefined || unknown === undefined) return;
  throw new InputError(`Written personas have no attribute "${unknown}". ${suggest(unknown, known)}`, { path: ["by"] });
}

/** The models that single personas name. */
export function panelModels({ drawn }: PanelPlan): string[] {
  return [...new Set(drawn?.personas.flatMap((persona) => persona.model ?? []))];
}

/** The whole panel, once a model has written any personas or variants. */
export async function conductPanel(
  { spec, drawn }: PanelPlan,
  run: Conduct<{ panels: PanelPrompts }>,
): Promise<FramedPanel> {
  if (drawn && !spec.variants) return drawn;
  const { runner, seed } = run;
  const prompts = run.prompts.panels;
  const panel = drawn
    ? await withVariants(drawn, runner, { seed, prompts, count: spec.variants!, keepOriginals: spec.keep_originals })
    : await buildPanel(spec, { seed, prompts, runner });
  run.keep("panel", panel);
  return panel;
}

/** The panel that answered; `null` if the run stopped before a model had written it. */
export function storedPanel(plan: PanelPlan, stored: Stored): FramedPanel | null {
  return stored.kept<FramedPanel>("panel") ?? plan.drawn;
}

/** The report's section on the panel, if there is a panel yet. */
export function panelSections(plan: PanelPlan, stored: Stored): Section[] {
  const panel = storedPanel(plan, stored);
  if (!panel) return [];
  const samples = panel.personas.slice(0, SAMPLE_PERSONAS).map((persona) => persona.text);
  return [panelSection(panel.origin, panelComposition(panel), samples)];
}

/** What a panel, with any further draws from its source, holds that comes or may come from real people. */
export function panelData(...draws: [PanelPlan, ...PanelPlan[]]): HumanData[] {
  const { spec, drawn } = draws[0];
  if (spec.personas === US_ADULTS) return [];
  if (drawn?.origin.kind !== "data" && drawn?.origin.kind !== "personas") return [];
  const { fields, id } = drawn.frame;
  const rows = new Set(draws.flatMap((each) => each.drawn!.personas.map((persona) => persona.source_id))).size;
  const what =
    drawn.origin.kind === "data"
      ? `${counted(rows, "record")} of microdata`
      : `${counted(rows, "prepared persona")}, which may describe real people`;
  const description = fields.length > 0 ? `${what}, with the fields ${fields.join(", ")}` : what;
  return [
    { description, sent: true },
    ...(id ? [{ description: `Their ids, from the column ${id}`, sent: false }] : []),
  ];
}
