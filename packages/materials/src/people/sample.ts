import { apportion, checked, counted, groupBy, InputError, randomFor, shuffled, suggest } from "@sondage/core";
import { sum } from "simple-statistics";
import { z } from "zod";
import { conditionOf, isLabelledText, type MaterialSet } from "../material.ts";
import { quotedList } from "../numbers.ts";

export interface SampleOptions {
  n: number;
  seed: number | string;
  /** The factors whose combinations are the strata. By default all; with none, a simple random sample. */
  stratifyBy?: readonly string[];
  /** By default 1. */
  minPerStratum?: number;
}

/** Texts for people to rate: each stratum gets its minimum if `n` allows, and the rest go in proportion to what is left. */
export function sampleMaterials(set: MaterialSet, options: SampleOptions): MaterialSet & { warnings: string[] } {
  const { stratifyBy = set.factors } = options;
  const n = checked(z.int().min(1), options.n, "The sample size");
  const minimum = checked(z.int().min(0), options.minPerStratum ?? 1, "The minimum per stratum");
  const unknown = stratifyBy.find((factor) => !set.factors.includes(factor));
  if (unknown !== undefined) throw new InputError(`"${unknown}" is not a factor. ${suggest(unknown, set.factors)}`);

  const pool = set.materials.filter(isLabelledText);
  const size = Math.min(n, pool.length);
  const random = randomFor([options.seed, "sample"]);
  // In random order, so that a tie or a shortage favours no stratum.
  const strata = shuffled(
    groupBy(pool, (text) => conditionOf(text.levels, stratifyBy)),
    random,
  );
  const counts = strata.map(() => 0);
  let left = size;
  for (let round = 0; round < Math.min(minimum, size); round++) {
    for (const [i, [, texts]] of strata.entries()) {
      if (left === 0 || texts.length <= round) continue;
      counts[i]!++;
      left--;
    }
  }
  const spare = strata.map(([, texts], i) => texts.length - counts[i]!);
  const more = sum(spare) > 0 ? apportion(spare, left) : spare;
  const drawn = new Set(strata.flatMap(([, texts], i) => shuffled(texts, random).slice(0, counts[i]! + more[i]!)));

  const warnings: string[] = [];
  const omitted = strata.filter((_, i) => counts[i]! + more[i]! === 0).map(([label]) => label);
  if (omitted.length > 0) warnings.push(`The sample is too small to hold ${quotedList(omitted)}.`);
  if (size < n) warnings.push(`Only ${counted(size, "text")} can be rated, so the sample holds them all.`);
  const unusable = set.materials.length - pool.length;
  if (unusable > 0) warnings.push(`Left out for want of a text or a condition: ${counted(unusable, "row")}.`);
  return { factors: set.factors, materials: pool.filter((text) => drawn.has(text)), warnings };
}
