import { checked, InputError, labelsSchema, randomFor, range, shuffled, suggest, textSchema } from "@sondage/core";
import { z } from "zod";
import { type Levels, MAX_CONDITIONS } from "./material.ts";
import { columnNames } from "./rubric.ts";

const describedLevels = z
  .record(textSchema, textSchema)
  .refine((levels) => labelsSchema.safeParse(Object.keys(levels)).success, "Give at least two different levels.");

export const factorsSchema = z
  .record(textSchema, z.union([labelsSchema, describedLevels]))
  .superRefine(columnNames("factor", (names) => (names.length === 1 ? ["condition"] : [])))
  .describe("Each factor's levels: a list, or each level with the wording that stands for it in the prompt.");

export const excludeSchema = z
  .array(z.record(textSchema, textSchema))
  .describe("Combinations of levels to leave out, such as {frame: moral, speaker: expert}.");

export interface DesignRow {
  /** Counts the cells from 1. Replicates of a cell share it. */
  condition_id: number;
  levels: Levels;
  /** What each factor's placeholder becomes in the prompt. */
  wording: Levels;
  replicate: number;
}

export interface Design {
  factors: string[];
  rows: DesignRow[];
}

type Exclusion = readonly Levels[] | ((levels: Levels) => boolean);

/** Every combination of levels, the first factor varying fastest, less those excluded. */
export function factorialDesign(factors: z.input<typeof factorsSchema>, exclude: Exclusion = []): Design {
  const declared = new Map(
    Object.entries(checked(factorsSchema, factors, "factors")).map(([factor, levels]) => [
      factor,
      new Map(Array.isArray(levels) ? levels.map((level) => [level, level]) : Object.entries(levels)),
    ]),
  );
  const size = [...declared.values()].reduce((product, levels) => product * levels.size, 1);
  if (size > MAX_CONDITIONS) {
    const message = `These factors make ${size} conditions, and the limit is ${MAX_CONDITIONS}. Split the study.`;
    throw new InputError(message, { path: ["factors"] });
  }
  let cells = [{ levels: {}, wording: {} }];
  for (const [factor, levels] of declared) {
    cells = [...levels].flatMap(([level, wording]) =>
      cells.map((cell) => ({
        levels: { ...cell.levels, [factor]: level },
        wording: { ...cell.wording, [factor]: wording },
      })),
    );
  }
  const excluded = typeof exclude === "function" ? exclude : matcher(exclude, declared);
  const kept = cells.filter((cell) => !excluded(cell.levels));
  if (kept.length < 2) {
    throw new InputError("The exclusions leave fewer than two conditions. Remove one of them.", { path: ["exclude"] });
  }
  return {
    factors: [...declared.keys()],
    rows: kept.map((cell, i) => ({ condition_id: i + 1, ...cell, replicate: 1 })),
  };
}

function matcher(rules: readonly Levels[], declared: Map<string, Map<string, string>>): (levels: Levels) => boolean {
  for (const [index, rule] of rules.entries()) {
    for (const [factor, level] of Object.entries(rule)) {
      const levels = declared.get(factor);
      if (levels?.has(level)) continue;
      const message = levels
        ? `"${level}" is not a level of ${factor}. ${suggest(level, levels.keys())}`
        : `"${factor}" is not a factor. ${suggest(factor, declared.keys())}`;
      throw new InputError(message, { path: ["exclude", index, factor] });
    }
  }
  return (levels) => rules.some((rule) => Object.entries(rule).every(([factor, level]) => levels[factor] === level));
}

const replicatesSchema = z.int().min(1).max(1000);

/** Each row `times` times in a run, numbered by `replicate`. */
export function replicateDesign(design: Design, times = 3): Design {
  checked(replicatesSchema, times, "The number of replicates");
  if (design.rows.some((row) => row.replicate > 1)) {
    throw new InputError("This design is already replicated. Replicate the original one, by the total that you want.");
  }
  return { ...design, rows: design.rows.flatMap((row) => range(times).map((i) => ({ ...row, replicate: i + 1 }))) };
}

/** The rows in random order, with their ids unchanged. */
export function shuffleDesign(design: Design, seed: number): Design {
  return { ...design, rows: shuffled(design.rows, randomFor([seed, "design"])) };
}
