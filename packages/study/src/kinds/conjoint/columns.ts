import { looseName } from "@sondage/core";

export const responseColumns = [
  ...["persona_id", "item_id", "status", "response", "score", "response_text", "option_order", "assignment"],
  ...["weight", "source_id", "round", "replicate", "model", "provider", "model_weight", "finish_reason", "error"],
];

/** What every output file adds to a table's own columns. */
export const markColumns = ["synthetic", "simulated"];

export interface PersonaColumn {
  attribute: string;
  name: string;
}

/** A column for each of the personas' attributes. Where the profiles have an `age` too, theirs is `persona_age`. */
export function personaColumns(attributes: string[], others: string[]): PersonaColumn[] {
  const taken = new Set([...others, ...markColumns].map(looseName));
  return [...new Set(attributes)].map((attribute) => {
    let name = attribute;
    while (taken.has(looseName(name))) name = `persona_${name}`;
    taken.add(looseName(name));
    return { attribute, name };
  });
}
