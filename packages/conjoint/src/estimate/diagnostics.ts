import { type Analysis, InputError, jsonIn, placeOf, range, textColumn } from "@sondage/core";
import { crossed, type Factor, levelDifference, waldTest } from "@sondage/stats";
import type { Choices } from "../data/choices.ts";
import { category } from "../data/columns.ts";
import { fitSample, tally } from "../data/sample.ts";
import { blockWith, cellsWith } from "../design/blocks.ts";
import { type JointTest, jointTest } from "./joint-test.ts";
import { asProbability, levelMeans } from "./marginal-means.ts";
import { interactionModel, interactions, readGroups } from "./subgroups.ts";

export interface DiagnosticOptions {
  /** The column with each profile's place in its task. */
  profile?: string;
  /** The column with the attributes in the order shown, as a JSON array. */
  attributeOrder?: string;
}

export interface LevelFrequency {
  attribute: string;
  level: string;
  count: number;
  share: number;
  /** The share that the design gives it; `null` without a design. */
  expected_share: number | null;
}

/** Several checks are run, so only a clear failure is worth a warning. */
const ALARM = 0.01;

const FINDINGS: Record<string, (term: string) => string> = {
  profile_position: () =>
    "A profile's position affected the outcome. Positions are random, so this weakens the effects without favouring any level.",
  position_effects: () => "The effects differ with a profile's position.",
  carry_over: () =>
    "The effects differ between earlier and later tasks. Compare them with those of the first task alone.",
  attribute_order: (term) =>
    `The effects of ${term} differ with its place in the list. The estimates average over the orders shown.`,
};

/** Checks of the assumptions behind AMCEs, as far as the columns allow. */
export function diagnose(choices: Choices, options: DiagnosticOptions): Analysis & { tests: JointTest[] } {
  const position = options.profile === undefined ? undefined : profilePosition(choices, options.profile);
  const tests = [
    ...(position?.tests ?? []),
    ...carryOver(choices),
    ...(options.attributeOrder === undefined ? [] : attributeOrder(choices, options.attributeOrder)),
  ];
  const failed = tests.filter(({ p_value }) => p_value !== null && p_value < ALARM);
  const warnings = failed.map(({ test, term }) => FINDINGS[test]!(term));
  return { estimates: position?.estimates ?? [], tests, warnings };
}

export function levelFrequencies(choices: Choices): LevelFrequency[] {
  return choices.attributes.slice(0, choices.reported).flatMap((attribute, index) => {
    const { rows } = tally(choices, attribute);
    const total = rows.reduce((sum, count) => sum + count, 0);
    const { block, slot } = blockWith(choices.blocks, index);
    return attribute.levels.map((level, code) => ({
      attribute: attribute.name,
      level,
      count: rows[code]!,
      share: rows[code]! / total,
      expected_share: choices.declared
        ? cellsWith(block, slot, code).reduce((sum, cell) => sum + block.probabilities[cell]!, 0)
        : null,
    }));
  });
}

function profilePosition(choices: Choices, column: string) {
  const { groups: places, grouped } = readGroups(choices, column);
  if (places.size < 2) return undefined;
  const { estimates, fit } = levelMeans("position_mean", grouped, places);
  const same = range(places.size).map((place) => levelDifference(0, place, 0));
  const firstOrLater = { size: 2, codes: places.codes.map((place) => Math.min(place, 1)) };
  return {
    estimates: choices.binary ? estimates.map((row) => asProbability(row)) : estimates,
    tests: [
      jointTest("profile_position", column, waldTest(fit, same), fit.se),
      sameEffects("position_effects", column, choices, firstOrLater),
    ],
  };
}

/** Halves have more power than a group for each task, and need far fewer respondents. */
function carryOver(choices: Choices): JointTest[] {
  if (!choices.task) return [];
  const { name } = choices.task;
  const { codes } = category(choices.table, name, choices.outcome);
  // Ranked within each respondent, since tasks may be numbered through the whole file.
  const span = new Map<number, { first: number; last: number }>();
  for (const [row, code] of codes.entries()) {
    if (code < 0) continue;
    const { first = code, last = code } = span.get(choices.respondents[row]!) ?? {};
    span.set(choices.respondents[row]!, { first: Math.min(first, code), last: Math.max(last, code) });
  }
  const halves = codes.map((code, row) => {
    const { first = 0, last = 0 } = span.get(choices.respondents[row]!) ?? {};
    return code < 0 ? -1 : Number(2 * code > first + last);
  });
  return halves.includes(1) ? [sameEffects("carry_over", name, choices, { size: 2, codes: halves })] : [];
}

function sameEffects(test: string, term: string, choices: Choices, halves: Factor): JointTest {
  const { fit, contrasts } = interactionModel(choices, halves);
  return jointTest(test, term, waldTest(fit, contrasts), fit.se);
}

/** Whether each attribute counts for more in the upper half of the list than in the lower. */
function attributeOrder(choices: Choices, name: string): JointTest[] {
  const column = textColumn(choices.table, name);
  if (column.levels.length < 2) return [];
  const orders = column.levels.map(jsonIn);
  const halves = choices.attributes.map((attribute) => {
    const half = orders.map((order, code) => {
      if (Array.isArray(order) && order.includes(attribute.name))
        return Number(2 * order.indexOf(attribute.name) >= order.length);
      throw new InputError(
        `${placeOf(choices.table, column.codes.indexOf(code))}: column "${name}" does not list ${attribute.name}. ` +
          'Give the attributes in the order shown, as in ["price", "brand"].',
      );
    });
    return { size: 2, codes: column.codes.map((code) => half[code] ?? -1) };
  });
  const fit = fitSample(
    choices,
    choices.attributes.map((attribute, term) => crossed(attribute, halves[term]!)),
  );
  return choices.attributes
    .slice(0, choices.reported)
    .map((attribute, term) =>
      jointTest(
        "attribute_order",
        attribute.name,
        waldTest(fit, interactions(choices, fit, term, attribute, halves[term]!)),
        fit.se,
      ),
    );
}
