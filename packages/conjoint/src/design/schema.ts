import { checked, fold, InputError, labelsSchema, suggest, textSchema } from "@sondage/core";
import { z } from "zod";

export const MAX_LEVELS = 250;

const levelsSchema = z.union([z.array(textSchema).min(1, "Name at least one level."), textSchema]);

/** What can be shown, and how often. Estimators need only this much of a conjoint. */
export const designSchema = z.strictObject({
  attributes: z
    .record(textSchema, labelsSchema)
    .describe("Each attribute with its levels. The first level is the reference."),
  probabilities: z
    .record(textSchema, z.record(textSchema, z.number().positive()))
    .optional()
    .describe("The relative chance of every level, for attributes whose levels are not equally likely."),
  forbidden_combinations: z
    .array(z.record(textSchema, levelsSchema))
    .optional()
    .describe("A profile is never shown if it has one of the listed levels of every attribute in an entry."),
});

export type DesignSpec = z.input<typeof designSchema>;

/** A design with its names resolved: attributes and levels are positions from here on. */
export interface Design {
  attributes: { name: string; levels: string[]; probabilities: number[] }[];
  /** For each rule, the forbidden levels of each attribute that it names. */
  rules: Map<number, number[]>[];
}

/** Checks a design, and ignores any other keys of a whole conjoint. */
export function resolveDesign({ attributes, probabilities, forbidden_combinations }: DesignSpec): Design {
  const spec = checked(designSchema, { attributes, probabilities, forbidden_combinations }, "The design");
  const names = Object.keys(spec.attributes);
  const levels = Object.values(spec.attributes);
  if (names.length === 0) throw new InputError("Give at least one attribute.", { path: ["attributes"] });
  for (const [index, name] of names.entries()) {
    if (names.findIndex((other) => fold(other) === fold(name)) === index) continue;
    throw new InputError(`"${name}" repeats an earlier attribute. Rename one.`, { path: ["attributes", name] });
  }
  checkLevelCount(levels);

  const chances = levels.map((each) => each.map(() => 1));
  for (const [name, given] of Object.entries(spec.probabilities ?? {})) {
    const path = ["probabilities", name];
    const attribute = position(names, name, "an attribute", path);
    const known = levels[attribute]!;
    const row = chances[attribute]!.fill(0);
    for (const [level, chance] of Object.entries(given)) {
      row[position(known, level, `a level of ${name}`, [...path, level])] = chance;
    }
    if (row.includes(0)) {
      throw new InputError(`"${known[row.indexOf(0)]}" has no probability. Give one for every level of ${name}.`, {
        path,
      });
    }
  }

  const rules = (spec.forbidden_combinations ?? []).map((rule, index) => {
    const path = ["forbidden_combinations", index];
    const parts = Object.entries(rule).map(([name, listed]): [number, number[]] => {
      const attribute = position(names, name, "an attribute", [...path, name]);
      const find = (level: string) => position(levels[attribute]!, level, `a level of ${name}`, [...path, name]);
      return [attribute, [listed].flat().map(find)];
    });
    if (parts.length < 2) {
      throw new InputError("A combination needs two attributes or more. To drop a level, delete it.", { path });
    }
    return new Map(parts);
  });
  return {
    attributes: names.map((name, index) => ({ name, levels: levels[index]!, probabilities: chances[index]! })),
    rules,
  };
}

/** Where a label stands among the known ones, ignoring case and spacing. */
export function position(known: readonly string[], label: string, what: string, path?: PropertyKey[]): number {
  const index = known.findIndex((each) => fold(each) === fold(label));
  if (index < 0) throw new InputError(`"${label}" is not ${what}. ${suggest(label, known)}`, { path });
  return index;
}

export function checkLevelCount(levels: readonly string[][]): void {
  const count = levels.reduce((sum, each) => sum + each.length, 0);
  if (count <= MAX_LEVELS) return;
  throw new InputError(
    `The attributes have ${count} levels in all, and the limit is ${MAX_LEVELS}. Merge levels or use fewer attributes.`,
    { path: ["attributes"] },
  );
}
