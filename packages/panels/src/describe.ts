import { fill, type Persona, placeholders } from "@sondage/core";
import type { PersonaFrame } from "./frame.ts";

/** What a template says for a field that a persona lacks. */
const BLANK = "not stated";

type Attributes = Persona["attributes"];

export const attributeOf = (attributes: Attributes, name: string): string | number | undefined =>
  Object.hasOwn(attributes, name) ? attributes[name] : undefined;

/** Writes persona texts: the background, then any earlier answers under their questions. Blanks are skipped. */
export function describer(frame: PersonaFrame): (person: Attributes) => string {
  const { template } = frame;
  const used = placeholders(template ?? "");
  const labelled = (names: string[]) => names.map((name) => ({ name, label: labelOf(frame, name) }));
  const background = labelled(frame.background);
  const answers = labelled(frame.answers.filter((name) => !used.includes(name)));

  return (person) => {
    const present = ({ name }: { name: string }) => Object.hasOwn(person, name);
    const lines = background.filter(present).map(({ name, label }) => {
      if (name === "description") return person[name];
      return `${label}${/[?:]$/.test(label) ? "" : ":"} ${person[name]}`;
    });
    const opening = template ? fill(template, (name) => attributeOf(person, name) ?? BLANK) : lines.join("\n");
    const earlier = answers.filter(present).map(({ name, label }) => `Q: ${label}\nA: ${person[name]}`);
    const text = earlier.length === 0 ? opening : `${opening}\n\nEarlier answers:\n${earlier.join("\n")}`;
    return text.trim() || "A person about whom nothing more is known.";
  };
}

function labelOf({ questions }: PersonaFrame, name: string): string {
  if (Object.hasOwn(questions, name)) return questions[name]!;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Says which of the template's fields some personas lack. */
export function blankWarnings(frame: PersonaFrame, personas: Persona[]) {
  return placeholders(frame.template ?? "").flatMap((name) => {
    const lacking = personas.filter((persona) => !Object.hasOwn(persona.attributes, name)).length;
    if (lacking === 0) return [];
    return `${lacking} of ${personas.length} personas have no ${name}, so their text says "${BLANK}" there.`;
  });
}
