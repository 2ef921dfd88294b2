import { InputError } from "./errors.ts";
import { suggest } from "./names.ts";

// Other braces, such as those of a JSON example, are ordinary text.
const PLACEHOLDER = /\{\{([\p{L}_][\p{L}\p{N}_. -]*)\}\}|\{([\p{L}_][\p{L}\p{N}_. -]*)\}/gu;

/** The distinct `{names}` in a template. `{{name}}` is an escape, and stands for the text `{name}`. */
export function placeholders(template: string): string[] {
  return [...new Set([...template.matchAll(PLACEHOLDER)].flatMap((match) => match[2] ?? []))];
}

/** A template that gives exactly this text, whatever braces it holds. */
export function escapeTemplate(text: string): string {
  return text.replace(/\{[\p{L}_][\p{L}\p{N}_. -]*\}/gu, "{$&}");
}

/** Refuses a template that names anything outside `known`. `what` names the template in the message. */
export function checkTemplate(template: string, known: readonly string[], what: string): void {
  const unknown = placeholders(template).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new InputError(
    `${what} uses {${unknown}}, which is not defined. ${suggest(unknown, known)} For literal braces, write {{${unknown}}}.`,
  );
}

/** Fills each placeholder in one pass, so a value that holds braces stays as it is. */
export function fill(template: string, value: (name: string) => string | number | undefined): string {
  if (!template.includes("{")) return template;
  return template.replace(PLACEHOLDER, (_, escaped: string | undefined, name: string) => {
    if (escaped !== undefined) return `{${escaped}}`;
    const found = value(name);
    if (found === undefined) throw new InputError(`The placeholder {${name}} has no value. Define it or remove it.`);
    return String(found);
  });
}

/** Fills the template of that name. */
export type Wording<P> = (name: keyof P & string, values?: Record<string, string | number>) => string;

/** A record of templates with the user's in place. A name or placeholder that the defaults lack is refused. */
export function wording<P extends Record<string, string>>(defaults: P, overrides: Partial<P> = {}): Wording<P> {
  for (const [name, template] of Object.entries(overrides)) {
    if (!Object.hasOwn(defaults, name)) {
      throw new InputError(`There is no prompt "${name}". ${suggest(name, Object.keys(defaults))}`);
    }
    checkTemplate(template ?? "", placeholders(defaults[name]!), `The prompt "${name}"`);
  }
  return (name, values = {}) => fill(overrides[name] ?? defaults[name]!, (placeholder) => values[placeholder]);
}
