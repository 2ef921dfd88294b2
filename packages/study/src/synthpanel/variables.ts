import { escapeTemplate, InputError, nearest, placeholders } from "@sondage/core";
import { z } from "zod";
import type { SourceDocument } from "../file/document.ts";

const scalarSchema = z.union([z.string(), z.number(), z.boolean()]);

export const variablesSchema = z.record(z.string(), z.union([scalarSchema, z.array(scalarSchema)]));

export type Variables = z.infer<typeof variablesSchema>;

export const variableText = (value: Variables[string]): string => [value].flat().join(", ");

/** A file's variables as they were typed, so that a price of 9.90 is not asked about as 9.9. */
export function asTyped(variables: Variables, source: SourceDocument, base: string[] = []): Variables {
  const entries = Object.entries(variables).map(([name, value]) => [
    name,
    Array.isArray(value)
      ? value.map((each, index) => source.typedAt([...base, name, index]) ?? each)
      : (source.typedAt([...base, name]) ?? value),
  ]);
  return Object.fromEntries(entries);
}

const TOKEN = /(\{\{|\}\}|\{[^{}\n]+\})/;

export interface Filling {
  variables: Variables;
  /** Whether a placeholder is left for the interview to fill. */
  isPiped(name: string): boolean;
  /** Whether a placeholder with no value may be sent as it stands. */
  isLiteral(name: string): boolean;
  /** Hears each variable that is filled in. */
  onUse(name: string): void;
}

/** A question as an instrument's template: variables are filled in, and all but the pipes is plain text. */
export function questionTemplate(text: string, { variables, isPiped, isLiteral, onUse }: Filling): string {
  const names = Object.keys(variables);
  let template = "";
  let plain = "";
  for (const [index, token] of text.split(TOKEN).entries()) {
    const name = token.slice(1, -1);
    if (index % 2 === 0) plain += token;
    // Doubled braces are an escape only when some variable is supplied.
    else if (name === "") plain += names.length > 0 ? token[0] : token;
    else if (names.includes(name)) {
      onUse(name);
      plain += variableText(variables[name]!);
    } else if (isPiped(name)) {
      template += escapeTemplate(plain) + token;
      plain = "";
    } else if (placeholders(token).length === 0 || isLiteral(name)) plain += token;
    else throw unresolved(name, names);
  }
  return template + escapeTemplate(plain);
}

function unresolved(name: string, known: string[]): InputError {
  const guess = nearest(name, known);
  return new InputError(
    `{${name}} has no value. ${guess ? `Is it "${guess}"? ` : ""}Give --var ${name}=VALUE, or --allow-unresolved ` +
      "to send the braces as they are. In a tool call, these are vars and allow_unresolved.",
  );
}
