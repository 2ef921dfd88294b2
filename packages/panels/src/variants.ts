import {
  askUsable,
  checked,
  counted,
  fill,
  fold,
  InputError,
  needAll,
  type Panel,
  type Parsed,
  type Persona,
  type Runner,
  range,
} from "@sondage/core";
import { panelPrompts, type WritingOptions } from "./prompts.ts";
import { variantCountSchema } from "./schema.ts";

const CHANGES = ["wording", "trait", "mood", "demographics"] as const;

const SIMULATED = {
  wording: "That is who they are, in brief.",
  trait: "They are a little more cautious than most.",
  mood: "They are tired today.",
  demographics: "They are a few years older than that suggests.",
};

export interface VariantOptions extends WritingOptions {
  /** Variants of each persona, from 1 to 20. */
  count: number;
  /** Keep each persona beside its variants (the default). */
  keepOriginals?: boolean;
}

export const hasVariants = (panel: Panel & { frame: { fields: string[] } }): boolean =>
  Object.hasOwn(panel.levels, "variant") && !panel.frame.fields.includes("variant");

/** Variants add an attribute of this name, so it must be free. */
export function checkVariantName(fields: readonly string[]): void {
  if (!fields.includes("variant")) return;
  throw new InputError('The personas already have an attribute named "variant". Rename it to add variants.');
}

/** The attributes and levels that a panel will have with its variants, for checks and columns before any is written. */
export function beforeVariants<P extends Panel>(panel: P, count: number): P {
  const levels = { ...panel.levels, variant: ["original", ...CHANGES.slice(0, count)] };
  return { ...panel, personas: panel.personas.map(asOriginal), levels };
}

function asOriginal(persona: Persona): Persona {
  return { ...persona, attributes: { ...persona.attributes, variant: "original" } };
}

/**
 * Adds model-written variants that change, in turn, a persona's wording, a trait, its mood and a demographic detail.
 * The attribute `variant` says which, so a breakdown by it shows how far answers hang on such details. A variant keeps
 * its original's other attributes and `source_id`, and so is never another person in a standard error.
 */
export async function withVariants<P extends Panel>(panel: P, runner: Runner, options: VariantOptions): Promise<P> {
  const { keepOriginals = true } = options;
  const count = checked(variantCountSchema, options.count, "count");
  if (count === 0) return panel;
  for (const { attributes } of panel.personas) checkVariantName(Object.keys(attributes));

  const tasks = panel.personas.flatMap((persona) => range(count).map((index) => ({ persona, index })));
  const written = await needAll(runner, tasks, ({ persona, index }) => writeVariant(persona, index, runner, options));
  const personas = panel.personas.flatMap((persona, position) => {
    const variants = written.slice(position * count, (position + 1) * count).filter((variant) => variant !== null);
    const family = keepOriginals || variants.length === 0 ? [asOriginal(persona), ...variants] : variants;
    // A persona that lost a variant must not count for less.
    const scaled = (weight: number) => (weight * (count + Number(keepOriginals))) / family.length;
    const { weight, start_weight } = persona;
    const weights = { weight: scaled(weight), ...(start_weight && { start_weight: scaled(start_weight) }) };
    return family.map((member) => ({ ...member, ...weights }));
  });

  const lost = written.filter((variant) => variant === null).length;
  const kinds = new Set<string | number>(personas.map((persona) => persona.attributes.variant!));
  const relation = keepOriginals ? "also has" : "is replaced by";
  const description = `${panel.origin.description} Each ${relation} ${counted(count, "model-written variant")}.`;
  return {
    ...panel,
    personas,
    levels: { ...panel.levels, variant: ["original", ...CHANGES].filter((kind) => kinds.has(kind)) },
    origin: { ...panel.origin, description },
    warnings: [
      ...panel.warnings,
      ...(lost > 0 ? [`${lost} of ${tasks.length} variants were unusable and left out.`] : []),
    ],
  };
}

async function writeVariant(
  persona: Persona,
  index: number,
  runner: Runner,
  options: VariantOptions,
): Promise<Persona | null> {
  const prompts = { ...panelPrompts, ...options.prompts };
  const kind = CHANGES[index % CHANGES.length]!;
  const values = new Map([
    ["persona", persona.text],
    ["change", prompts[`variant_${kind}`]],
  ]);
  const content = fill(prompts.variant, (name) => values.get(name));
  const outcome = await askUsable(
    runner,
    {
      key: [options.seed ?? 0, "variant", persona.id, index + 1],
      model: options.model,
      request: {
        kind: "chat",
        messages: [{ role: "user", content }],
        max_tokens: 150 + Math.ceil(persona.text.length / 2),
      },
      hint: { persona, reply: () => `${persona.text}\n${SIMULATED[kind]}` },
    },
    (text, reply) =>
      reply.finish === "length" ? { problem: "Keep it as short as the original." } : parseVariant(text, persona.text),
  );
  if (outcome.status !== "valid") return null;
  const attributes = { ...persona.attributes, variant: kind };
  return { ...persona, id: `${persona.id}.${index + 1}`, text: outcome.value, attributes };
}

function parseVariant(reply: string, original: string): Parsed<string> {
  const text = reply
    .trim()
    .replace(/^(sure|here)\b[^\n]{0,100}:\s*\n/i, "")
    .trim();
  if (/^(I['’]m sorry|sorry|I can(not|['’]t))\b/i.test(text)) return { problem: "The model declined.", refused: true };
  if (fold(text) === fold(original)) return { problem: "That is the same description. Make the change." };
  if (text.length < original.length / 2) return { problem: "That leaves facts out. Give the whole description." };
  return { value: text };
}
