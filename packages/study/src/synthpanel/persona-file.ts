import { textSchema } from "@sondage/core";
import { overridesSchema } from "@sondage/panels";
import { z } from "zod";
import { checkSource, type SourceDocument } from "../file/document.ts";

/** Any further key is kept, for a prompt template to use. */
const personaSchema = z.looseObject({
  name: textSchema.nullish(),
  model: textSchema.nullish(),
  llm_overrides: overridesSchema.nullish(),
});

export const namedPersonaSchema = personaSchema.extend({ name: textSchema });

const listOf = <T extends z.ZodType>(persona: T) => z.array(persona).min(1, "Give at least one persona.");

const packSchema = z.looseObject({
  name: textSchema.optional(),
  description: z.string().nullish(),
  personas: listOf(namedPersonaSchema),
});

export type PersonaEntry = z.infer<typeof personaSchema>;
export type PersonaPack = z.infer<typeof packSchema>;

/** The personas of a bare list, or of a mapping with `personas`. */
export function personasIn(source: SourceDocument): PersonaEntry[] {
  const personas = listOf(personaSchema);
  if (Array.isArray(source.value)) return checkSource(personas, source);
  return checkSource(z.object({ personas }), source).personas;
}

/** Like `personasIn`, but every persona needs a name, and the keys beside `personas` are kept. */
export function personaPackIn(source: SourceDocument): PersonaPack {
  if (Array.isArray(source.value)) return { personas: checkSource(packSchema.shape.personas, source) };
  return checkSource(packSchema, source);
}

/** Traits may be a list, or one text with commas. */
export function traitsOf({ personality_traits: given }: PersonaEntry): string[] {
  const traits = typeof given === "string" ? given.split(",") : [given ?? []].flat();
  return traits.map((trait) => String(trait).trim()).filter(Boolean);
}
