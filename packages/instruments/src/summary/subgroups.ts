import { groupBy, InputError, type Panel, suggest } from "@sondage/core";
import { quantileSorted } from "simple-statistics";
import { factorsOf } from "../plan/experiments.ts";
import type { Experiment } from "../plan/types.ts";
import type { Asked, SurveyAnswers } from "./answers.ts";

/** A way to split the panel. */
export interface Breakdown {
  name: string;
  levels: string[];
  /** Each persona's level; -1 if it has none. */
  codes: Int32Array;
}

const DEFAULT_BREAKDOWNS = 6;
const FEW_LEVELS = 12;
const MAX_LEVELS = 200;

const valuesOf = ({ personas }: Panel, name: string) =>
  personas.map(({ attributes }) => (Object.hasOwn(attributes, name) ? attributes[name] : undefined));

function attributeNames({ personas, levels }: Panel): Set<string> {
  const names = new Set(Object.keys(levels));
  for (const { attributes } of personas) for (const name in attributes) names.add(name);
  return names;
}

/** A number with many values, such as age, is cut at its quartiles. */
function bandsOf(name: string, values: (number | undefined)[]): Breakdown {
  const sorted = values.filter((value) => value !== undefined).sort((a, b) => a - b);
  const quartiles = [0.25, 0.5, 0.75, 1].map((p) => quantileSorted(sorted, p));
  const tops = [...new Set(quartiles.map((quartile) => sorted.findLast((value) => value <= quartile)!))];
  const levels = tops.map((top, band) => {
    const bottom = band === 0 ? sorted[0]! : sorted.find((value) => value > tops[band - 1]!)!;
    return bottom === top ? String(top) : `${bottom} to ${top}`;
  });
  return {
    name,
    levels,
    codes: Int32Array.from(values, (value) => tops.findIndex((top) => value !== undefined && value <= top)),
  };
}

function breakdownBy(panel: Panel, name: string): Breakdown {
  const values = valuesOf(panel, name);
  const seen = [...new Set(values)].filter((value) => value !== undefined);
  if (seen.every((value) => typeof value === "number")) {
    if (seen.length > FEW_LEVELS) return bandsOf(name, values as (number | undefined)[]);
    seen.sort((a, b) => a - b);
  }
  const present = new Set(seen.map(String));
  const declared = Object.hasOwn(panel.levels, name) ? panel.levels[name]! : [];
  const levels = [...new Set([...declared, ...present])].filter((level) => present.has(level));
  const places = new Map(levels.map((level, place) => [level, place]));
  return {
    name,
    levels,
    codes: Int32Array.from(values, (value) => (value === undefined ? -1 : places.get(String(value))!)),
  };
}

/** The named attributes as subgroups. By default, the first few that have a handful of levels. */
export function breakdownsOf(panel: Panel, by?: readonly string[]): Breakdown[] {
  const known = attributeNames(panel);
  if (by === undefined) {
    const found: Breakdown[] = [];
    for (const name of known) {
      if (found.length === DEFAULT_BREAKDOWNS) break;
      const each = breakdownBy(panel, name);
      const count = each.levels.length;
      if (count > 1 && count <= Math.min(FEW_LEVELS, panel.personas.length / 2)) found.push(each);
    }
    return found;
  }
  return by.map((name, index) => {
    if (!known.has(name))
      throw new InputError(`No persona has the attribute "${name}". ${suggest(name, known)}`, { path: [index] });
    const breakdown = breakdownBy(panel, name);
    if (breakdown.levels.length <= MAX_LEVELS) return breakdown;
    throw new InputError(`"${name}" has over ${MAX_LEVELS} levels. Group by an attribute that has fewer.`, {
      path: [index],
    });
  });
}

/** A way to split answers: by model, by persona attribute, or by what was assigned. */
export interface Split {
  name: string;
  levels: string[];
  /** An answer's level; -1 if it has none. */
  of(asked: Asked): number;
}

/** A vignette may vary the gender of its subject, and the results be broken down by the gender of its readers. */
export function subgroupName(attribute: string, experiment: Experiment | undefined): string {
  const taken = ["model", ...factorsOf(experiment).map(([name]) => name)];
  return taken.includes(attribute) ? `persona_${attribute}` : attribute;
}

/** By model if there are several, and then by each breakdown. */
export function splitsOf(
  { models }: SurveyAnswers,
  breakdowns: readonly Breakdown[],
  experiment?: Experiment,
): Split[] {
  const byModel: Split = { name: "model", levels: models.map(({ name }) => name), of: ({ model }) => model };
  const byAttribute = breakdowns.map(
    ({ name, levels, codes }): Split => ({
      name: subgroupName(name, experiment),
      levels,
      of: ({ persona }) => codes[persona]!,
    }),
  );
  return models.length > 1 ? [byModel, ...byAttribute] : byAttribute;
}

export const factorSplits = (experiment: Experiment | undefined): Split[] =>
  factorsOf(experiment).map(([name, levels]) => ({
    name,
    levels,
    of: ({ assignment }) => levels.indexOf(assignment?.[name] ?? ""),
  }));

export interface Subgroup<T> {
  by: Record<string, string>;
  members: T[];
}

/** The levels that have any of these answers, in order. With `all`, the empty ones too. */
export function subgroupsOf<T extends Asked>(
  asked: readonly T[],
  { name, levels, of }: Split,
  all = false,
): Subgroup<T>[] {
  const members = groupBy(asked, of);
  return levels.flatMap((level, code) =>
    all || members.has(code) ? { by: { [name]: level }, members: members.get(code) ?? [] } : [],
  );
}
