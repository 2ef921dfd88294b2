import { existsSync } from "node:fs";
import { fill, fold, InputError, placeholders } from "@sondage/core";
import { inWords, type PanelSpec } from "@sondage/panels";
import { readText } from "@sondage/tables";
import { bundledPromptTemplates, IN_CHARACTER } from "../packs/bundled/prompt-templates.ts";
import { type PersonaEntry, traitsOf } from "./persona-file.ts";

/** The attribute that holds each persona's finished text. */
const TEXT = "persona_text";

const STANDARD_FIELDS = {
  name: "Name",
  age: "Age",
  occupation: "Occupation",
  background: "Background",
  personality_traits: "Personality",
};

/** A template file's text. `values` and `templates/values.txt` mean the bundled one, unless there is such a file. */
export async function readPromptTemplate(name: string): Promise<string> {
  const bundled = name.replace(/^(\.\/)?templates\/|\.txt$/g, "");
  const isBundled = Object.hasOwn(bundledPromptTemplates, bundled) && !existsSync(name);
  return isBundled ? bundledPromptTemplates[bundled]! : readText(name);
}

function fieldsOf({ model: _, llm_overrides: __, ...persona }: PersonaEntry): Map<string, string> {
  const all = { ...persona, name: persona.name ?? "Anonymous", personality_traits: traitsOf(persona) };
  const fields = Object.entries(all).map(([name, value]) => [name, inWords(value)] as const);
  return new Map(fields.filter(([, text]) => text !== ""));
}

/** The model among them has been weighed against the other sources of one already. */
function ownSettings({ llm_overrides }: PersonaEntry) {
  const { model: _, ...settings } = llm_overrides ?? {};
  return Object.keys(settings).length > 0 && { llm_overrides: settings };
}

function standardText(fields: Map<string, string>): string {
  const present = Object.entries(STANDARD_FIELDS).filter(([name]) => fields.has(name));
  return present.map(([name, label]) => `${label}: ${fields.get(name)}`).join("\n");
}

/** Takes Jinja's `{{ field }}` too, and refuses the rest of that language, which would reach the model as it stands. */
function plainTemplate(given: string): string {
  const template = given.replace(/\{\{ +(\w+) +\}\}/g, "{$1}").trim();
  if (/\{%|\{\{ /.test(template)) {
    throw new InputError("The prompt template uses Jinja statements or filters. Write each field as {field}.");
  }
  if (template === "")
    throw new InputError("The prompt template is empty. Describe the persona, with {name} and so on.");
  return template;
}

function templateNotes(template: string, personas: Map<string, string>[]): string[] {
  const used = placeholders(template);
  if (used.length === 0) return ["The prompt template has no {field}, so every persona gets the same prompt."];
  return used.flatMap((name) => {
    const lacking = personas.filter((fields) => !fields.has(name)).length;
    return lacking === 0
      ? []
      : `${lacking} of ${personas.length} personas have no ${name}, so their prompt says "{${name}}".`;
  });
}

export interface PanelTranslation {
  panel: PanelSpec;
  systemPrompt: string;
  notes: string[];
}

/** synthpanel's personas as an ordinary panel. A prompt template is the whole system prompt. */
export function toPanel(personas: PersonaEntry[], models: (string | undefined)[], given?: string): PanelTranslation {
  const template = given === undefined ? undefined : plainTemplate(given);
  const described = personas.map(fieldsOf);
  const prepared = described.map((fields, index) => ({
    // A panel would take a field such as "Model" for the persona's language model.
    ...Object.fromEntries([...fields].filter(([name]) => fold(name) !== "model")),
    [TEXT]: template ? fill(template, (name) => fields.get(name) ?? `{${name}}`) : standardText(fields),
    ...(models[index] && { model: models[index] }),
    ...ownSettings(personas[index]!),
  }));
  const notes = template ? templateNotes(template, described) : [];
  return {
    panel: { personas: prepared, template: `{${TEXT}}` },
    systemPrompt: template ? "{persona}" : `You are this person.\n{persona}\n\n${IN_CHARACTER}`,
    notes,
  };
}
