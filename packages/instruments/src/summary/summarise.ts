import { type Analysis, type Counts, type Estimate, grouping, type Panel } from "@sondage/core";
import { weightedQuantiles } from "@sondage/stats";
import type { Response } from "../response.ts";
import type { Instrument } from "../spec/instrument.ts";
import { collectAnswers, type ItemAnswers, labelsOf, type SurveyAnswers, type ValidAnswer } from "./answers.ts";
import { blendFactors, meanOver } from "./domain.ts";
import { baseOf, estimateOf } from "./on-scale.ts";
import { type Breakdown, breakdownsOf, splitsOf, subgroupsOf } from "./subgroups.ts";
import { answerWarnings } from "./warnings.ts";

export interface SummaryOptions {
  /** Needed for subgroups, and for errors that allow for quotas and raking. */
  panel?: Panel;
  /** The persona attributes to break the results down by. By default, up to six that have a handful of levels. */
  by?: readonly string[];
}

export interface SurveySummary extends Analysis {
  counts: Counts;
  items: { item_id: string; type: string; text: string; counts: Counts }[];
}

const QUARTILES = { "Lower quartile": 0.25, Median: 0.5, "Upper quartile": 0.75 };

/** Typed numbers are often skewed, so their mean is not enough. */
function quartiles(valid: ValidAnswer[], answers: SurveyAnswers, mean: ReturnType<typeof meanOver>) {
  const factors = blendFactors(valid, answers);
  const points = valid.map(({ answer, persona, model }) => ({
    value: answer.score!,
    weight: answers.personas[persona]!.weight * factors[model]!,
  }));
  const fields = weightedQuantiles(points, Object.values(QUARTILES), (value) =>
    mean(({ answer }) => Number(answer.score! <= value)),
  );
  return Object.keys(QUARTILES).map((level, index) => ({ level, ...fields[index]! }));
}

function itemEstimates(own: ItemAnswers, answers: SurveyAnswers, breakdowns: Breakdown[]): Estimate[] {
  const { id, type, item, experiment } = own.question;
  const measures = type.measures(item, labelsOf(own));
  if (measures.length === 0) return [];
  // A model that gave no valid answer is shown as unknown, not passed over.
  const subgroups = splitsOf(answers, breakdowns, experiment).flatMap((split) =>
    subgroupsOf(own.valid, split, split.name === "model"),
  );
  return [{ by: {}, members: own.valid }, ...subgroups].flatMap(({ by, members: valid }) => {
    const mean = meanOver(valid, answers);
    const given = valid.map((each) => each.answer);
    const means = measures.map((measure): Estimate => {
      const { quantity, level, part, of } = measure;
      const linearised = mean((_, index) => of(given[index]!), baseOf(measure, own.question));
      const fields = estimateOf(linearised, measure, own.question);
      return { quantity, term: part ? `${id}.${part}` : id, level, ...grouping(by), ...fields };
    });
    if (type.shape !== "number") return means;
    return [
      ...means,
      ...quartiles(valid, answers, mean).map((fields) => ({
        quantity: "quantile",
        term: id,
        ...grouping(by),
        ...fields,
      })),
    ];
  });
}

/** `summarise`, for answers that are already gathered. */
export function summariseAnswers(answers: SurveyAnswers, breakdowns: Breakdown[] = []): SurveySummary {
  const estimates = answers.items.flatMap((own) => itemEstimates(own, answers, breakdowns));
  return {
    counts: answers.counts,
    items: answers.items.map(({ item: { id, type, text }, counts }) => ({ item_id: id, type, text, counts })),
    estimates,
    warnings: [...answers.plan.warnings, ...answerWarnings(answers, estimates)],
  };
}

/** Shares and means with their intervals: overall, by model and by subgroup. Only valid answers are in the base. */
export function summarise(
  responses: Iterable<Response>,
  instrument: Instrument,
  { panel, by }: SummaryOptions = {},
): SurveySummary {
  return summariseAnswers(collectAnswers(responses, instrument, panel), panel && breakdownsOf(panel, by));
}
