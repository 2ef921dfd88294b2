import {
  askUsable,
  checked,
  checkTemplate,
  fill,
  InputError,
  type Message,
  type Parsed,
  parkedStatus,
  placeholders,
  type Reply,
  type Runner,
  range,
  settleAll,
  textSchema,
  within,
} from "@sondage/core";
import { z } from "zod";
import { termFinder, usableLabel } from "./checks/term-finder.ts";
import type { Design } from "./design.ts";
import type { Levels, Material, MaterialSet, Provenance } from "./material.ts";
import { materialsPrompts, type RunOptions } from "./prompts.ts";

const MAX_TEXTS = 100_000;
const MAX_TOKENS = 1000;

export const modelsSchema = z
  .array(textSchema)
  .min(1)
  .refine((models) => new Set(models).size === models.length, "Name each model once.");

export const generationSchema = z.strictObject({
  prompt: textSchema.describe(
    "The request for one text, with a {placeholder} for each factor, and optionally {version}.",
  ),
  system: textSchema.optional().describe("A system prompt that all conditions share."),
  versions: z.int().min(1).max(10_000).default(3).describe("Texts per condition and model."),
  models: modelsSchema.optional().describe("The models that write, to be compared. By default, the study's."),
});

export type Generation = z.input<typeof generationSchema>;

/** A text that is yet to be written. */
interface Draft {
  material_id: string;
  levels: Levels;
  /** Absent for the runner's own. */
  model: string | undefined;
  advice?: string;
  provenance: Omit<Provenance, "status" | "served_model" | "response_text">;
}

/** Refuses a prompt that cannot work, and returns warnings about one that may confound the conditions. */
export function reviewGeneration(design: Design, generation: Generation): string[] {
  const { prompt, system = "", versions, models } = checked(generationSchema, generation, "generate");
  within(["prompt"], () => checkTemplate(prompt, [...design.factors, "version", "replicate"], "The prompt"));
  const unused = design.factors.find((factor) => !placeholders(prompt).includes(factor));
  if (unused !== undefined) {
    const message = `The prompt never uses {${unused}}, so its levels would all get the same request. Add it.`;
    throw new InputError(message, { path: ["prompt"] });
  }
  if (placeholders(system).length > 0) {
    const message = "All conditions share the system prompt, so it takes no placeholder. Move it to the prompt.";
    throw new InputError(message, { path: ["system"] });
  }
  const count = design.rows.length * versions * (models?.length ?? 1);
  if (count > MAX_TEXTS) {
    throw new InputError(`This makes ${count} texts, and the limit is ${MAX_TEXTS}.`, { path: ["versions"] });
  }
  const labels = design.rows.flatMap((row) => [...Object.values(row.levels), ...Object.values(row.wording)]);
  return termFinder([...new Set(labels)].filter(usableLabel))(system).map(
    ({ term }) =>
      `The system prompt mentions the level "${term}", which so reaches every condition. Move it to the prompt.`,
  );
}

/** One independent call for each row, version and model. A text that could not be written stays as a row without one. */
export async function generateMaterials(
  design: Design,
  generation: Generation,
  runner: Runner,
  options: RunOptions,
): Promise<MaterialSet & { warnings: string[] }> {
  const warnings = reviewGeneration(design, generation);
  const { prompt, system, versions, models = [undefined] } = generationSchema.parse(generation);
  const drafts = models.flatMap((model) =>
    design.rows.flatMap(({ levels, wording, replicate }) =>
      range(versions).map((index): Draft => {
        const version = index + 1;
        const values: Record<string, string | number> = { ...wording, version, replicate };
        // Ids come from the levels, so adding a level or a version leaves the other texts and their ratings as they are.
        const id = [...design.factors.map((factor) => levels[factor]!.replaceAll(".", "..")), `v${version}`];
        if (replicate > 1) id.push(`rep${replicate}`);
        if (model !== models[0]) id.push(model!);
        const generator = model ?? runner.describe().model;
        const request = { system: system ?? null, prompt: fill(prompt, (name) => values[name]) };
        const provenance = { generator, version, replicate, ...request, revision: 0, replaces: null, reason: null };
        return { material_id: id.join("."), levels, model, provenance };
      }),
    ),
  );
  return { factors: design.factors, materials: await write(drafts, runner, options), warnings };
}

/** Why a text must go, and what to tell the model that writes its successor. */
export interface Revision {
  material_id: string;
  reason: string;
  advice?: string;
}

/**
 * Writes the named texts afresh, each from its own prompt and on its own model. The new text gets a new id, so no
 * rating of the old one can be taken for its own. The old ones are returned as `retired`.
 */
export async function regenerateMaterials(
  set: MaterialSet,
  revisions: readonly Revision[],
  runner: Runner,
  options: RunOptions,
): Promise<{ set: MaterialSet; retired: Material[] }> {
  const byId = new Map(set.materials.map((material) => [material.material_id, material]));
  const drafts = revisions.map(({ material_id, reason, advice }): Draft => {
    const { levels, provenance } = byId.get(material_id) ?? {};
    if (!levels || !provenance) throw new InputError(`"${material_id}" is not a generated text of this set.`);
    const revision = provenance.revision + 1;
    const first = provenance.revision === 0 ? material_id : material_id.replace(/\.r\d+$/, "");
    return {
      material_id: `${first}.r${revision}`,
      levels,
      model: provenance.generator === runner.describe().model ? undefined : provenance.generator,
      advice,
      provenance: { ...provenance, revision, replaces: material_id, reason },
    };
  });
  const written = new Map((await write(drafts, runner, options)).map((each) => [each.provenance?.replaces, each]));
  return {
    set: { factors: set.factors, materials: set.materials.map((each) => written.get(each.material_id) ?? each) },
    retired: set.materials.filter((each) => written.has(each.material_id)),
  };
}

function parseText(text: string, reply: Reply): Parsed<string> {
  return reply.finish === "length" ? { problem: "Write a shorter text." } : { value: text.trim() };
}

async function write(drafts: Draft[], runner: Runner, options: RunOptions): Promise<Material[]> {
  const prompts = { ...materialsPrompts, ...options.prompts };
  const ask = ({ material_id, model, advice, provenance: { system, prompt } }: Draft) => {
    const content = fill(advice ? prompts.rewrite : prompts.write, (name) => ({ prompt, advice })[name]);
    const messages: Message[] = [{ role: "user", content }];
    if (system) messages.unshift({ role: "system", content: system });
    return askUsable(
      runner,
      {
        key: [options.seed, "write", material_id],
        model,
        request: { kind: "chat", messages, max_tokens: MAX_TOKENS },
        hint: { reply: ({ remark }) => ["the plan", "the timing", "the cost"].map(remark).join(" ") },
      },
      parseText,
    );
  };
  return (await settleAll(runner, drafts, ask)).map((settled) => {
    const { material_id, levels, provenance } = settled.input;
    const outcome = settled.parked ? undefined : settled.value;
    return {
      material_id,
      levels,
      text: outcome?.status === "valid" ? outcome.value : null,
      provenance: {
        ...provenance,
        status: settled.parked ? parkedStatus(settled.parked) : settled.value.status,
        served_model: outcome?.reply.served_model ?? null,
        response_text: outcome?.reply.text ?? null,
      },
    };
  });
}
