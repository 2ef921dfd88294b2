import { type Analysis, type Estimate, grouping } from "@sondage/core";
import type { EstimateFields } from "@sondage/stats";
import type { Measure } from "../items/item-type.ts";
import { factorsOf } from "../plan/experiments.ts";
import type { Experiment } from "../plan/types.ts";
import type { Asked, ItemAnswers, SurveyAnswers, ValidAnswer } from "../summary/answers.ts";
import { baseOf } from "../summary/on-scale.ts";
import { type Breakdown, factorSplits, splitsOf, subgroupsOf } from "../summary/subgroups.ts";
import { effectDifference, effectFields, type LevelResult, levelResults } from "./contrasts.ts";
import { stimulusKeys, type Trial } from "./trial.ts";
import { oneSidedModels, sampleOf } from "./weights.ts";

/** One outcome of one experiment. */
export interface OutcomeEffects {
  experiment: string;
  item: string;
  /** The levels of each factor, the reference first. An experiment with plain arms has the one factor `arm`. */
  factors: Record<string, string[]>;
  /** Some conditions have several stimuli, which the intervals treat as a sample. */
  sampled_stimuli: boolean;
  estimates: Estimate[];
}

export interface ExperimentAnalysis extends Analysis {
  outcomes: OutcomeEffects[];
}

/**
 * Treatment effects of an instrument's split ballots and vignettes, on each outcome's shares and mean. For every level
 * of every factor it gives `arm_share` or `arm_mean`, and against the first level `share_effect` or `mean_effect`. In
 * subgroups it adds `share_effect_gap` or `mean_effect_gap`: the effect there, less that in the first subgroup.
 */
export function treatmentEffects(answers: SurveyAnswers, breakdowns: readonly Breakdown[] = []): ExperimentAnalysis {
  const warnings: string[] = [];
  const outcomes = answers.items.flatMap((own): OutcomeEffects[] => {
    const { id, experiment } = own.question;
    if (!experiment || own.valid.length === 0) return [];
    const estimates = outcomeEstimates(own, answers, breakdowns);
    if (estimates.length === 0) return [];
    const factors = factorsOf(experiment);
    warnings.push(...attritionWarnings(own));
    for (const model of oneSidedModels(own.valid, factors, answers)) {
      const { name } = answers.models[model]!;
      warnings.push(`${name} gave no valid answer to "${id}" in some condition, so its effects leave that model out.`);
    }
    const sampled_stimuli = stimulusKeys(experiment).size > 0;
    return [{ experiment: experiment.id, item: id, factors: Object.fromEntries(factors), sampled_stimuli, estimates }];
  });
  return { estimates: outcomes.flatMap((outcome) => outcome.estimates), warnings, outcomes };
}

/** By measure, factor and level. */
type Fit = LevelResult[][][];

function outcomeEstimates(
  { question, valid }: ItemAnswers,
  answers: SurveyAnswers,
  breakdowns: readonly Breakdown[],
): Estimate[] {
  const experiment = question.experiment!;
  const factors = factorsOf(experiment);
  const measures = question.type.measures(
    question.item,
    question.options.map((option) => option.label),
  );

  function fit(answered: ValidAnswer[]): Fit {
    const lacking = oneSidedModels(answered, factors, answers);
    const members = answered.filter(({ model }) => !lacking.includes(model));
    const trial = trialOf(members, experiment, answers);
    return measures.map((measure) => {
      const base = baseOf(measure, question);
      const weights = base ? trial.weights.map((weight, row) => weight * base(members[row]!.answer)) : trial.weights;
      const outcome = Float64Array.from(members, ({ answer }) => measure.of(answer) ?? Number.NaN);
      return levelResults({ ...trial, weights }, outcome, measure, question);
    });
  }

  function rowsOf(results: Fit, within = {}, first?: Fit): Estimate[] {
    return measures.flatMap((measure, m) =>
      factors.flatMap(([factor, levels], f) =>
        levels.flatMap((level, l) => {
          const labels = {
            term: [question.id, measure.part].filter(Boolean).join("."),
            ...grouping({ [factor]: level, ...within }),
          };
          return levelRows(measure, labels, levels[0]!, results[m]![f]![l]!, first?.[m]?.[f]?.[l]);
        }),
      ),
    );
  }

  const inSubgroups = splitsOf(answers, breakdowns, experiment).flatMap((split) => {
    const groups = subgroupsOf(valid, split);
    if (groups.length < 2) return [];
    const fits = groups.map(({ members }) => fit(members));
    return groups.flatMap(({ by }, index) => rowsOf(fits[index]!, by, index > 0 ? fits[0] : undefined));
  });
  return [...rowsOf(fit(valid)), ...inSubgroups];
}

/** `first` is the same level's result in the first subgroup. */
function levelRows(
  { quantity, level, kind }: Measure,
  labels: Pick<Estimate, "term" | "group" | "by">,
  reference: string,
  { mean, effect }: LevelResult,
  first?: LevelResult,
): Estimate[] {
  const row = (name: string, fields: EstimateFields): Estimate => ({ quantity: name, level, ...labels, ...fields });
  const limit = kind === "share" ? 1 : Number.POSITIVE_INFINITY;
  const rows = [row(`arm_${quantity}`, mean)];
  if (effect) rows.push({ ...row(`${quantity}_effect`, effectFields(effect, limit)), reference });
  if (effect && first?.effect) {
    const gap = effectFields(effectDifference(effect, first.effect), 2 * limit);
    rows.push({ ...row(`${quantity}_effect_gap`, gap), reference });
  }
  return rows;
}

function trialOf(valid: ValidAnswer[], experiment: Experiment, answers: SurveyAnswers): Trial {
  const keys = stimulusKeys(experiment);
  const stimulusOf = ({ assignment }: Asked) => keys.get(assignment?.arm ?? "")?.get(assignment?.stimulus ?? "") ?? -1;
  const { weights, clusters: units } = sampleOf(valid, answers);
  return {
    weights,
    units,
    factors: factorSplits(experiment).map(({ levels, of }) => ({
      codes: Int32Array.from(valid, of),
      size: levels.length,
    })),
    stimuli: Int32Array.from(valid, stimulusOf),
  };
}

/** Randomisation protects a comparison only while the conditions lose answers alike. */
function attritionWarnings({ question: { id, experiment }, valid, lost }: ItemAnswers): string[] {
  const unusable = lost.filter(({ status }) => status !== "failed");
  return factorsOf(experiment).flatMap(([factor, levels]) => {
    const rates = levels.flatMap((level) => {
      const among = (asked: Asked[]) => asked.filter(({ assignment }) => assignment?.[factor] === level).length;
      const [count, kept] = [among(unusable), among(valid)];
      return count + kept > 0 ? { level, count, rate: count / (count + kept) } : [];
    });
    rates.sort((a, b) => a.rate - b.rate);
    const [least, most] = [rates[0], rates.at(-1)];
    if (!least || !most || most.count < 3 || most.rate - least.rate < 0.1) return [];
    const percent = ({ rate, level }: typeof most) => `${Math.round(100 * rate)}% under "${level}"`;
    return `Unusable answers to "${id}" differ by ${factor}: ${percent(most)}, ${percent(least)}. Its effects compare only those who answered.`;
  });
}
