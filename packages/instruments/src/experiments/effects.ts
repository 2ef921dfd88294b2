import { type Analysis, type Estimate, grouping, modelName } from "@sondage/core";
import type { EstimateFields } from "@sondage/stats";
import { codesOf } from "../codes.ts";
import type { Measure } from "../items/item-type.ts";
import { planOf } from "../plan/plan.ts";
import type { Experiment, Question } from "../plan/types.ts";
import type { Response } from "../response.ts";
import type { Instrument } from "../spec/instrument.ts";
import { baseOf } from "../summary/on-scale.ts";
import { effectDifference, effectFields, type LevelResult, levelResults } from "./contrasts.ts";
import { askedRows, type BreakdownOptions, type Splitter, splitterOf } from "./subgroups.ts";
import { factorsOf, stimulusKeys, type Trial } from "./trial.ts";
import { answerWeights, oneSidedModels } from "./weights.ts";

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
export function treatmentEffects(
  responses: Iterable<Response>,
  instrument: Instrument,
  options: BreakdownOptions = {},
): ExperimentAnalysis {
  const plan = planOf(instrument);
  const questions = plan.questions.filter((question) => question.experiment);
  const split = splitterOf(options, plan.experiments.flatMap(factorsOf));
  const asked = askedRows(
    responses,
    questions.map(({ id }) => id),
  );
  const warnings: string[] = [];
  const outcomes = questions.flatMap((question): OutcomeEffects[] => {
    const experiment = question.experiment!;
    const rows = asked.get(question.id)!;
    const valid = rows.filter((row) => row.status === "valid");
    const estimates = outcomeEstimates(question, valid, split, options.by ?? []);
    if (estimates.length === 0) return [];
    warnings.push(...attritionWarnings(question.id, experiment, rows));
    const factors = Object.fromEntries(factorsOf(experiment));
    for (const model of oneSidedModels(valid, Object.keys(factors))) {
      warnings.push(
        `${model} gave no valid answer to "${question.id}" in some condition, so its effects leave that model out.`,
      );
    }
    const sampled_stimuli = stimulusKeys(experiment).size > 0;
    return [{ experiment: experiment.id, item: question.id, factors, sampled_stimuli, estimates }];
  });
  return { estimates: outcomes.flatMap((outcome) => outcome.estimates), warnings, outcomes };
}

function outcomeEstimates(question: Question, rows: Response[], split: Splitter, by: readonly string[]): Estimate[] {
  if (rows.length === 0) return [];
  const experiment = question.experiment!;
  const measures = question.type.measures(
    question.item,
    question.options.map((option) => option.label),
  );

  function fit(answered: Response[], factors: [string, string[]][]): LevelResult[][][] {
    const lacking = oneSidedModels(
      answered,
      factors.map(([name]) => name),
    );
    const members = lacking.length > 0 ? answered.filter((row) => !lacking.includes(modelName(row))) : answered;
    const trial = trialOf(members, experiment, factors);
    return measures.map((measure) => {
      const base = baseOf(measure, question);
      const weights = base ? trial.weights.map((weight, row) => weight * base(members[row]!)) : trial.weights;
      const outcome = Float64Array.from(members, (row) => measure.of(row) ?? Number.NaN);
      return levelResults({ ...trial, weights }, outcome, measure.kind);
    });
  }

  function rowsOf(results: LevelResult[][][], factors: [string, string[]][], within = {}, first?: LevelResult[][][]) {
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

  const all = factorsOf(experiment);
  const inSubgroups = by.flatMap((name) => {
    const factors = all.filter(([factor]) => factor !== name);
    const groups = split(rows, name);
    if (factors.length === 0 || groups.length < 2) return [];
    const fits = groups.map(({ members }) =>
      fit(
        members.map((index) => rows[index]!),
        factors,
      ),
    );
    return groups.flatMap((group, index) => rowsOf(fits[index]!, factors, group.by, index > 0 ? fits[0] : undefined));
  });
  return [...rowsOf(fit(rows, all), all), ...inSubgroups];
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

function trialOf(rows: Response[], experiment: Experiment, factors: [string, string[]][]): Trial {
  const keys = stimulusKeys(experiment);
  const stimulusOf = ({ assignment }: Response) =>
    keys.get(assignment?.arm ?? "")?.get(assignment?.stimulus ?? "") ?? -1;
  return {
    weights: answerWeights(rows),
    units: codesOf(rows, (row) => row.source_id),
    factors: factors.map(([name, levels]) => ({
      codes: Int32Array.from(rows, (row) => levels.indexOf(row.assignment?.[name] ?? "")),
      size: levels.length,
    })),
    stimuli: Int32Array.from(rows, stimulusOf),
  };
}

/** Randomisation protects a comparison only while the conditions lose answers alike. */
function attritionWarnings(id: string, experiment: Experiment, rows: Response[]): string[] {
  const answered = rows.filter((row) => row.status !== "pending" && row.status !== "failed");
  return factorsOf(experiment).flatMap(([factor, levels]) => {
    const rates = levels.flatMap((level) => {
      const shown = answered.filter((row) => row.assignment?.[factor] === level);
      const lost = shown.filter((row) => row.status !== "valid").length;
      return shown.length > 0 ? { level, lost, rate: lost / shown.length } : [];
    });
    rates.sort((a, b) => a.rate - b.rate);
    const [least, most] = [rates[0], rates.at(-1)];
    if (!least || !most || most.lost < 3 || most.rate - least.rate < 0.1) return [];
    const percent = ({ rate, level }: typeof most) => `${Math.round(100 * rate)}% under "${level}"`;
    return `Unusable answers to "${id}" differ by ${factor}: ${percent(most)}, ${percent(least)}. Its effects compare only those who answered.`;
  });
}
