import { fold, groupBy, InputError, suggest, textSchema } from "@sondage/core";
import { z } from "zod";
import { conditionOf, type Levels } from "../material.ts";

export const targetsSchema = z
  .record(textSchema, z.union([textSchema, z.array(textSchema).min(1)]))
  .describe("The dimension, or dimensions, that each level should raise. Write factor=level if two factors share it.");

export type Targets = z.input<typeof targetsSchema>;

/** One level of a factor, or one cell. */
export interface Group {
  label: string;
  levels: Levels;
}

/** A factor, or the cells under the name `condition`. */
export interface Grouping {
  factor: string;
  groups: Group[];
}

export interface Target {
  dimension: string;
  factor: string;
  group: Group;
  /** The factor's levels that are not meant to raise the dimension. */
  rivals: Group[];
}

/** Each factor's levels in order of appearance, and then the cells if there are several factors. */
export function groupingsOf(rows: readonly { levels: Levels | null }[], factors: readonly string[]): Grouping[] {
  const cells = [...new Set(rows.map((row) => row.levels))].filter((levels) => levels !== null);
  const on = (factor: string, by: readonly string[]): Grouping => ({
    factor,
    groups: [...groupBy(cells, (levels) => conditionOf(levels, by))].map(([label, [first]]) => ({
      label,
      levels: Object.fromEntries(by.map((name) => [name, first![name]!])),
    })),
  });
  const single = factors.map((factor) => on(factor, [factor]));
  return factors.length > 1 ? [...single, on("condition", factors)] : single;
}

/** Finds each target's level and dimension. One that is absent is an error, never a smaller count of targets. */
export function resolveTargets(targets: Targets, groupings: Grouping[], dimensions: readonly string[]): Target[] {
  const places = groupings.flatMap((grouping) => grouping.groups.map((group) => ({ grouping, group })));
  const aims = Object.entries(targets).flatMap(([name, raised]) => {
    const refuse = (message: string) => new InputError(message, { path: ["targets", name] });
    const spellings = (place: (typeof places)[number]) => [
      place.group.label,
      `${place.grouping.factor}=${place.group.label}`,
    ];
    const [place, second] = places.filter((each) => spellings(each).map(fold).includes(fold(name)));
    if (!place) {
      throw refuse(
        `The target "${name}" is not a condition. ${suggest(
          name,
          places.map((each) => each.group.label),
        )}`,
      );
    }
    if (second) throw refuse(`Several factors have a level "${name}". Write it as "${spellings(place)[1]}".`);
    return [raised].flat().map((typed) => {
      const dimension = dimensions.find((each) => fold(each) === fold(typed));
      if (dimension === undefined) throw refuse(`"${typed}" is not a rated dimension. ${suggest(typed, dimensions)}`);
      return { ...place, dimension, refuse };
    });
  });
  return aims.map(({ grouping, group, dimension, refuse }) => {
    const rivals = grouping.groups.filter(
      (each) => !aims.some((aim) => aim.group === each && aim.dimension === dimension),
    );
    if (rivals.length === 0) {
      throw refuse(
        `No level of ${grouping.factor} is left to compare with on ${dimension}. Target only those that should be high.`,
      );
    }
    return { dimension, factor: grouping.factor, group, rivals };
  });
}
