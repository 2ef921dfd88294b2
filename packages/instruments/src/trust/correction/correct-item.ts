import { type Estimate, grouping, range } from "@sondage/core";
import {
  allowingForUnanimity,
  correctedDifference,
  correctedEffectEstimates,
  correctMeans,
  goodnessOfFit,
  type MixedOutcome,
  type MixedSample,
  rowsByLevel,
} from "@sondage/stats";
import { type Answer, chanceOf } from "../../response.ts";
import type { ItemAnswers, SurveyAnswers } from "../../summary/answers.ts";
import { blendFactors } from "../../summary/domain.ts";
import { factorSplits, type Split, subgroupName } from "../../summary/subgroups.ts";
import { scaleOf } from "../closed-items.ts";
import { correctOutcomes, type Gain, labelled } from "./corrected-rows.ts";
import type { Pilot } from "./pilot.ts";
import type { PilotAnswers } from "./pilot-answers.ts";

interface Domain {
  by: Record<string, string>;
  rows: number[];
}

/** The people first, and then the panel's personas: the rows of every array below. */
export interface Stack {
  sample: MixedSample;
  /** What the people's own personas said, and what the panel said. */
  sides: [SurveyAnswers, SurveyAnswers];
  people: number;
  arms: PilotAnswers["arms"];
  subgroups: Pilot["subgroups"];
}

/** An item's shares, with their `levels`, or its mean. */
interface Quantity {
  outcomes: MixedOutcome[];
  levels?: string[];
  /** The lowest and highest score, for the mean of a scale. */
  ends?: [number, number];
}

interface Corrected {
  estimates: Estimate[];
  gain?: Gain;
}

export const answersTo = (id: string, sides: Stack["sides"]): ItemAnswers[] =>
  sides.map(({ items }) => items.find(({ item }) => item.id === id)!);

/** A run that stopped has asked the first rows of a file that may be sorted, so its predictions cannot be used yet. */
export const isUnfinished = (sides: ItemAnswers[]): boolean =>
  sides.some(({ counts }) => counts.failed + counts.pending > 0);

/** One item's shares, mean and treatment effects. */
export function correctItem(
  stack: Stack,
  { item_id: term, answers: given }: PilotAnswers["items"][number],
): Corrected[] {
  const sides = answersTo(term, stack.sides);
  const { experiment } = sides[0]!.question;
  const subgroups = stack.subgroups.flatMap(({ name, levels, codes }) =>
    rowsByLevel(codes, levels.length).map((rows, code) => ({
      by: { [subgroupName(name, experiment)]: levels[code]! },
      rows,
    })),
  );
  const domains: Domain[] = [{ by: {}, rows: range(stack.sample.design.length) }, ...subgroups];
  const factors = factorSplits(experiment).map((factor) => ({
    ...factor,
    codes: armCodes(stack, factor, sides),
  }));
  // With unequal arms among the people, a figure pooled over the arms would mix them differently on the two sides.
  const pooled = factors.every(({ codes, levels }) => {
    const counts = rowsByLevel(codes.subarray(0, stack.people), levels.length).map((rows) => rows.length);
    return (
      goodnessOfFit(
        counts,
        levels.map(() => 1 / levels.length),
      ).p_value > 0.01
    );
  });

  return quantitiesOf(stack, given, sides).flatMap((quantity, index) => {
    function figures({ by, rows }: Domain): Corrected {
      const result = correctOutcomes(stack.sample, quantity.outcomes, rows, {
        term,
        levels: quantity.levels,
        ends: quantity.ends,
        ...grouping(by),
      });
      return index === 0 ? result : { estimates: result.estimates };
    }
    return domains.flatMap(({ by, rows }) => {
      const byArm = factors.flatMap(({ name, levels, codes }) => {
        const arms = levels.map((level, code) => ({
          level,
          by: { ...by, [name]: level },
          rows: rows.filter((row) => codes[row] === code),
        }));
        return [...arms.map(figures), { estimates: effectsOf(stack.sample, quantity, arms, term) }];
      });
      return pooled ? [figures({ by, rows }), ...byArm] : byArm;
    });
  });
}

/**
 * Each row's level of a factor. Someone who never reached the experiment keeps the level that was drawn for their
 * persona: leaving them out would make the people's personas unlike the panel.
 */
function armCodes({ sample, people, arms }: Stack, factor: Split, sides: ItemAnswers[]): Int32Array {
  const codes = new Int32Array(sample.design.length).fill(-1);
  for (const [side, { valid }] of sides.entries()) {
    for (const asked of valid) codes[asked.persona + side * people] = factor.of(asked);
  }
  const { id } = sides[0]!.question.experiment!;
  const seen = arms.find((arm) => arm.experiment === id && arm.factor === factor.name)!;
  for (const [person, level] of seen.levels.entries()) if (level !== null) codes[person] = factor.levels.indexOf(level);
  return codes;
}

/** Each arm is corrected by its own people, and then set against the first. */
function effectsOf(
  sample: MixedSample,
  { outcomes, levels, ends }: Quantity,
  arms: (Domain & { level: string })[],
  term: string,
): Estimate[] {
  const [reference, ...others] = arms.map((arm) => {
    const { means } = correctMeans(sample, outcomes, { rows: arm.rows });
    return { ...arm, means: levels || ends ? means.map(allowingForUnanimity) : means };
  });
  return others.flatMap(({ by, means }) =>
    means.flatMap((mean, k) =>
      correctedEffectEstimates(correctedDifference(mean, reference!.means[k]!)).map((fields) => ({
        ...labelled(fields, "effect", { term, ...grouping(by) }, levels?.[k] ?? null),
        reference: reference!.level,
      })),
    ),
  );
}

/** Each row's mean prediction over its models and replicates, which never count as more people; `NaN` for none. */
function predictionsOf(stack: Stack, sides: ItemAnswers[], read: (answer: Answer) => number | null): Float64Array {
  const totals = new Float64Array(stack.sample.design.length);
  const weights = new Float64Array(totals.length);
  for (const [side, { valid }] of sides.entries()) {
    if (side === 0 && isUnfinished(sides)) continue;
    const factors = blendFactors(valid, stack.sides[side]!);
    for (const { persona, model, answer } of valid) {
      const [row, value] = [persona + side * stack.people, read(answer)];
      if (value === null) continue;
      totals[row]! += factors[model]! * value;
      weights[row]! += factors[model]!;
    }
  }
  return totals.map((total, row) => total / weights[row]!);
}

function quantitiesOf(stack: Stack, given: (number | null)[], sides: ItemAnswers[]): Quantity[] {
  const { item } = sides[0]!;
  const outcome = (
    human: (answer: number) => number | null,
    model: (answer: Answer) => number | null,
  ): MixedOutcome => ({
    human: given.map((answer) => (answer === null ? null : human(answer)) ?? Number.NaN),
    predicted: predictionsOf(stack, sides, model),
  });
  const mean = (score: (answer: number) => number | null): Quantity => ({
    outcomes: [outcome(score, (answer) => answer.score)],
  });
  if (item.shape === "number") return [mean((answer) => answer)];
  const levels = item.options!;
  const outcomes = levels.map((label, k) =>
    outcome(
      (answer) => Number(answer === k),
      (answer) => chanceOf(answer, label),
    ),
  );
  const scores = scaleOf(item)?.map((place) => item.scores![place]!);
  if (!scores) return [{ outcomes, levels }];
  const ends: [number, number] = [Math.min(...scores), Math.max(...scores)];
  return [
    { outcomes, levels },
    { ...mean((answer) => item.scores![answer]!), ends },
  ];
}
