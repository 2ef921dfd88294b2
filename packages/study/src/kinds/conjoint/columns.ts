import { looseName } from "@sondage/core";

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
