import { fold, type Item, type Persona } from "@sondage/core";

/** An item whose answer the personas are given. */
export interface Leak {
  item_id: string;
  /** The attribute that holds it; `null` when the question itself is quoted. */
  attribute: string | null;
}

/** All personas share one template, so a few show what it holds. */
const PERSONAS_READ = 200;
/** A shorter question could stand in a description by chance. */
const LEAST_QUOTED = 12;

const bare = (text: string): string =>
  fold(text)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** The values of each attribute that reaches a prompt, as far as they can be found in the personas' texts. */
function describedAttributes(personas: readonly Persona[]): Map<string, Set<string>> {
  const described = new Map<string, Set<string>>();
  const unsent = new Set<string>();
  for (const { text, attributes } of personas) {
    for (const [name, value] of Object.entries(attributes)) {
      described.set(name, (described.get(name) ?? new Set<string>()).add(fold(String(value))));
      if (!text.includes(String(value))) unsent.add(name);
    }
  }
  for (const name of unsent) described.delete(name);
  return described;
}

/** Items that a persona's text answers: by quoting the question, or by an attribute with its id or its own options. */
export function leaksIn(personas: readonly Persona[], items: readonly Item[]): Leak[] {
  const read = personas.slice(0, PERSONAS_READ);
  const texts = read.map((persona) => bare(persona.text));
  const described = [...describedAttributes(read)];
  return items.flatMap((item): Leak[] => {
    const holder = described.find(([name, values]) => bare(name) === bare(item.id) || areOptionsOf(item, values));
    if (holder) return [{ item_id: item.id, attribute: holder[0] }];
    const question = bare(item.text);
    const quoted = question.length >= LEAST_QUOTED && texts.some((text) => text.includes(question));
    return quoted ? [{ item_id: item.id, attribute: null }] : [];
  });
}

/** Scales, and yes or no, are shared by unrelated questions, so they show nothing. */
function areOptionsOf({ options = [], ordered }: Item, values: Set<string>): boolean {
  const offered = new Set(options.map(fold));
  return !ordered && !offered.has("yes") && values.size > 1 && [...values].every((value) => offered.has(value));
}

export function leakWarning({ item_id, attribute }: Leak): string {
  const where = attribute === null ? "its question is quoted in their text" : `they are told their ${attribute}`;
  return (
    `The personas seem to be given the answer to "${item_id}": ${where}. Agreement with people there shows ` +
    "nothing about the model. Leave that field out of the panel."
  );
}
