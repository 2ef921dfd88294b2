import { type Analysis, type Estimate, grouping, InputError, range } from "@sondage/core";
import {
  type Contrast,
  crossed,
  type Factor,
  isIdentified,
  levelDifference,
  linearContrasts,
  nestedFTest,
  type Regression,
  scaleContrast,
  waldTest,
} from "@sondage/stats";
import type { Attribute } from "../data/attributes.ts";
import type { Choices } from "../data/choices.ts";
import { type Category, category } from "../data/columns.ts";
import { fitSample, keepWhere, type Sample, tally, UNKNOWN } from "../data/sample.ts";
import { estimateAmces } from "./amce.ts";
import { type JointTest, jointTest } from "./joint-test.ts";
import { estimateMarginalMeans } from "./marginal-means.ts";

export const MAX_GROUPS = 20;
const MAX_CELLS = 1000;

/** The groups of a column, and the sample without the rows that have none. */
export function readGroups<S extends Sample>(
  sample: S,
  by: string,
): { groups: Category; grouped: S; warnings: string[] } {
  const groups = category(sample.table, by, sample.outcome);
  if (groups.size > MAX_GROUPS) {
    throw new InputError(`Column "${by}" has ${groups.size} groups, and the limit is ${MAX_GROUPS}. Merge some.`);
  }
  const grouped = { ...sample, outcome: keepWhere(sample.outcome, (row) => groups.codes[row]! >= 0) };
  const lost = tally(sample).rows[0]! - tally(grouped).rows[0]!;
  return { groups, grouped, warnings: lost > 0 ? [`The subgroups leave out ${lost} rows that have no ${by}.`] : [] };
}

/** Runs an estimator within each group, and labels what it returns. */
export function withinGroups<S extends Sample>(sample: S, groups: Category, estimate: (part: S) => Analysis): Analysis {
  const parts = groups.levels.map((level, code) => {
    const label = grouping({ [groups.name]: level });
    const { estimates, warnings } = estimate({
      ...sample,
      outcome: keepWhere(sample.outcome, (row) => groups.codes[row] === code),
    });
    return {
      estimates: estimates.map((row) => ({ ...row, ...label })),
      warnings: warnings.map((warning) => `For ${label.group}: ${warning}`),
    };
  });
  return { estimates: parts.flatMap((part) => part.estimates), warnings: parts.flatMap((part) => part.warnings) };
}

/**
 * Estimates within each group, differences in marginal means from the first group, and omnibus tests. Differences in
 * AMCEs are not given, because they change with the reference level (Leeper, Hobolt and Tilley, 2020).
 */
export function estimateSubgroups(choices: Choices, by: string): Analysis & { tests: JointTest[] } {
  const { groups, grouped, warnings } = readGroups(choices, by);
  if (groups.size < 2)
    return { estimates: [], tests: [], warnings: [`Column "${by}" has fewer than two groups to compare.`] };
  const within = withinGroups(grouped, groups, (part) => {
    const amces = estimateAmces(part);
    return { estimates: [...amces.estimates, ...estimateMarginalMeans(part)], warnings: amces.warnings };
  });
  const attributes = choices.attributes.slice(0, choices.reported);
  const differences = attributes.flatMap((attribute) => meanDifferences(grouped, attribute, groups));
  const tests = omnibusTests(grouped, groups);
  if (tests[0]!.p_value === null) {
    warnings.push(`The omnibus test of ${by} needs more respondents in each group, or fewer groups and levels.`);
  }
  return { estimates: [...within.estimates, ...differences], warnings: [...warnings, ...within.warnings], tests };
}

function meanDifferences(choices: Choices, attribute: Attribute, groups: Category): Estimate[] {
  return range(groups.size)
    .slice(1)
    .flatMap((group) => {
      const pair = { size: 2, codes: groups.codes.map((code) => [0, group].indexOf(code)) };
      const cells = crossed(attribute, pair);
      const fit = fitSample(choices, [cells]);
      const { clusters } = tally(choices, cells);
      const contrasts = attribute.levels.map((_, level) => levelDifference(0, 2 * level + 1, 2 * level));
      return linearContrasts(fit, contrasts).map((result, level) => ({
        quantity: "marginal_mean_difference",
        term: attribute.name,
        level: attribute.levels[level]!,
        ...grouping({ [groups.name]: groups.levels[group]! }),
        ...(contrasts[level]!.every((cell) => clusters[cell.level!]! > 1)
          ? result
          : { ...UNKNOWN, estimate: result.estimate }),
        n: fit.clusters,
        method: fit.se,
        reference: groups.levels[0]!,
      }));
    });
}

/** For each group, the levels that it was shown, the reference first. */
function levelsShown(sample: Sample, attribute: Attribute, groups: Factor): number[][] {
  const { rows } = tally(sample, crossed(attribute, groups));
  const levels = [...new Set([attribute.reference, ...range(attribute.size)])];
  return range(groups.size).map((group) => levels.filter((level) => rows[level * groups.size + group]! > 0));
}

/**
 * For a term made by `crossed(attribute, groups)`: how each level's effect differs from that in the first group. Where
 * a group lacks a level, the next level or group stands in, so that the comparison is not lost.
 */
export function interactions(
  sample: Sample,
  fit: Regression,
  term: number,
  attribute: Attribute,
  groups: Factor,
): Contrast[] {
  const shown = levelsShown(sample, attribute, groups);
  const effect = (level: number, base: number, group: number) =>
    levelDifference(term, level * groups.size + group, base * groups.size + group);
  function difference(level: number, group: number): Contrast[] {
    for (const other of range(group)) {
      const shared = shown[group]!.filter((each) => shown[other]!.includes(each));
      if (shared.indexOf(level) < 1) continue;
      return [[...effect(level, shared[0]!, group), ...scaleContrast(effect(level, shared[0]!, other), -1)]];
    }
    return [];
  }
  return range(attribute.size)
    .flatMap((level) => range(groups.size).flatMap((group) => difference(level, group)))
    .filter((contrast) => isIdentified(fit, contrast));
}

/** The model in which every effect may differ by group, and the contrasts that say they do not. */
export function interactionModel(choices: Choices, groups: Factor): { fit: Regression; contrasts: Contrast[] } {
  const fit = fitSample(
    choices,
    choices.attributes.map((attribute) => crossed(attribute, groups)),
  );
  return {
    fit,
    contrasts: choices.attributes.flatMap((attribute, term) => interactions(choices, fit, term, attribute, groups)),
  };
}

function omnibusTests(choices: Choices, groups: Category): JointTest[] {
  const levels = choices.attributes.reduce((sum, { size }) => sum + size, 0);
  if (levels * groups.size > MAX_CELLS) return [jointTest("subgroup_effects", groups.name, null, "none")];
  const { fit, contrasts } = interactionModel(choices, groups);
  const shown = choices.attributes.map((attribute) => levelsShown(choices, attribute, groups));
  // Each group against the first, on a profile that both could be shown.
  const baselines = range(groups.size)
    .map((group) =>
      shown.flatMap((levels, term) => {
        const level = levels[group]!.find((each) => levels[0]!.includes(each)) ?? 0;
        return levelDifference(term, level * groups.size + group, level * groups.size);
      }),
    )
    .filter((contrast) => isIdentified(fit, contrast));
  const pooled = fitSample({ ...choices, se: "cr0" }, choices.attributes);
  return [
    jointTest("subgroup_effects", groups.name, waldTest(fit, contrasts), fit.se),
    jointTest("subgroup_effects_and_means", groups.name, waldTest(fit, [...baselines, ...contrasts]), fit.se),
    jointTest("subgroup_nested_f", groups.name, nestedFTest(pooled, fit), "classical"),
  ];
}
