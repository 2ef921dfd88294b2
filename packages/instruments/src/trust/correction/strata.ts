import { InputError, type Panel, type Persona, suggest } from "@sondage/core";
import { type Breakdown, breakdownsOf } from "../../summary/subgroups.ts";

/** An attribute with more levels than this cannot be balanced by any pilot. */
const MOST_LEVELS = 100;

/** The categories and numbers that describe both sides, coded for the people and then for the panel's personas. */
export function strataOf(panel: Panel, people: readonly Persona[]): Breakdown[] {
  const namesIn = (personas: readonly Persona[]) =>
    new Set(personas.flatMap(({ attributes }) => Object.keys(attributes)));
  const theirs = namesIn(people);
  const names = [...namesIn(panel.personas)].filter((name) => {
    if (!theirs.has(name)) return false;
    if (Object.hasOwn(panel.levels, name)) return panel.levels[name]!.length <= MOST_LEVELS;
    return panel.personas.every(({ attributes }) => typeof attributes[name] !== "string");
  });
  return breakdownsOf({ ...panel, personas: [...people, ...panel.personas] }, names).map(({ name, levels, codes }) =>
    codes.includes(-1)
      ? { name, levels: [...levels, "not stated"], codes: codes.map((code) => (code < 0 ? levels.length : code)) }
      : { name, levels, codes },
  );
}

/** `path` is where the name was written. */
export function attributeNamed<T extends Breakdown>(strata: readonly T[], name: string, path: PropertyKey[]): T {
  const found = strata.find((each) => each.name === name);
  if (found) return found;
  const known = strata.map((each) => each.name);
  throw new InputError(`"${name}" is not an attribute of both the panel and the pilot. ${suggest(name, known)}`, {
    path,
  });
}
