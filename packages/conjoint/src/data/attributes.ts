import { getColumn, InputError, type Table } from "@sondage/core";
import { blocksOf } from "../design/blocks.ts";
import { checkLevelCount, type Design, MAX_LEVELS, position, resolveDesign } from "../design/schema.ts";
import { type Category, category } from "./columns.ts";
import type { ChoiceOptions } from "./options.ts";
import type { Sample } from "./sample.ts";

export interface Attribute extends Category {
  reference: number;
}

/** The attribute columns, with the design that was given or else one of independent, equally likely levels. */
export function readAttributes(table: Table, outcome: Float64Array, options: ChoiceOptions) {
  const given = options.design && resolveDesign(options.design);
  const asked = options.attributes ?? given?.attributes.map(({ name }) => name) ?? [];
  if (asked.length === 0) throw new InputError("Name the attribute columns, or give a design that lists them.");
  const roles = [options.outcome, options.respondent, ...asked].map((name) => getColumn(table, name).name);
  const twice = roles.find((name, index) => roles.indexOf(name) < index);
  if (twice !== undefined) throw new InputError(`Column "${twice}" is named twice. Give each column one role.`);
  if (given) {
    const design = narrow(given, asked);
    const categories = design.attributes.map(({ name, levels }) => category(table, name, outcome, levels));
    return { categories, reported: asked.length, design };
  }
  const categories = asked.map((name) => category(table, name, outcome));
  const wide = categories.find(({ size }) => size > MAX_LEVELS);
  if (wide) {
    throw new InputError(
      `Column "${wide.name}" has ${wide.size} different values, too many for an attribute. Group them into levels.`,
    );
  }
  checkLevelCount(categories.map(({ levels }) => levels));
  const attributes = categories.map(({ name, levels }) => ({ name, levels, probabilities: levels.map(() => 1) }));
  return { categories, reported: asked.length, design: { attributes, rules: [] } };
}

/** Keeps the named attributes, and after them those that they are linked to, without which they would be confounded. */
function narrow(design: Design, names: readonly string[]): Design {
  const known = design.attributes.map(({ name }) => name);
  const asked = names.map((name) => position(known, name, "an attribute of the design"));
  const linked = blocksOf(design).filter((block) => block.attributes.some((attribute) => asked.includes(attribute)));
  const kept = [...new Set([...asked, ...linked.flatMap((block) => block.attributes)])];
  return {
    attributes: kept.map((index) => design.attributes[index]!),
    rules: design.rules
      .filter((rule) => kept.some((attribute) => rule.has(attribute)))
      .map((rule) => new Map([...rule].map(([attribute, levels]) => [kept.indexOf(attribute), levels]))),
  };
}

/** The wanted reference or else the first level, unless so few saw it that no effect could have a standard error. */
export function withReference(
  { outcome, clusters }: Sample,
  attribute: Category,
  wanted: string | undefined,
  warnings: string[],
): Attribute {
  const { name, levels, codes } = attribute;
  const viewers = (level: number): number => {
    const seen = new Set<number>();
    for (let row = 0; row < codes.length && seen.size < 2; row++) {
      if (codes[row] === level && !Number.isNaN(outcome[row])) seen.add(clusters[row]!);
    }
    return seen.size;
  };
  const preferred = wanted === undefined ? 0 : position(levels, wanted, `a level of ${name}`);
  const reference = [preferred, ...levels.keys()].find((level) => viewers(level) > 1) ?? preferred;
  if (reference !== preferred) {
    const fault = viewers(preferred) === 0 ? "never shown" : "shown to one respondent";
    warnings.push(
      `The reference level of ${name}, "${levels[preferred]}", was ${fault}, so "${levels[reference]}" replaces it.`,
    );
  }
  return { ...attribute, reference };
}
