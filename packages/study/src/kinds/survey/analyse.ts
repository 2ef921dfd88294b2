import type { Synthesis } from "@sondage/coding";
import {
  breakdownsOf,
  collectAnswers,
  type OutcomeEffects,
  type PricingResult,
  pricing,
  type Response,
  type RoundResult,
  type SurveySummary,
  summariseAnswers,
  treatmentEffects,
} from "@sondage/instruments";
import type { Results, Stored } from "../../kind.ts";
import { storedPanel } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";

export const NOT_BENCHMARKED =
  "There is no benchmark: these results describe this model and these personas, and not a population.";

/** What a survey adds to `summary.json`. The estimates of `experiments` and `pricing` are among `estimates`. */
export interface SurveyResults extends Results, SurveySummary {
  benchmark: { state: "none" };
  experiments: Omit<OutcomeEffects, "estimates">[];
  pricing: Omit<PricingResult, "estimates">[];
  rounds: RoundResult[];
  synthesis: Synthesis | null;
}

const withoutEstimates = <T extends { estimates: unknown }>({ estimates: _, ...rest }: T) => rest;

export function analyseSurvey(plan: SurveyPlan, stored: Stored): SurveyResults {
  const { instrument } = plan;
  const panel = storedPanel(plan.panel, stored) ?? undefined;
  const responses = { [Symbol.iterator]: () => stored.rows<Response>("responses")[Symbol.iterator]() };
  const answers = collectAnswers(responses, instrument, panel);
  // A model that writes the personas may leave out an attribute that was asked for.
  const by = plan.by?.filter((name) => panel?.personas.some(({ attributes }) => Object.hasOwn(attributes, name)));
  const breakdowns = panel ? breakdownsOf(panel, by) : [];
  const summary = summariseAnswers(answers, breakdowns);
  const subgroups = {
    panel,
    by: [...(answers.models.length > 1 ? ["model"] : []), ...breakdowns.map(({ name }) => name)],
  };
  const effects = treatmentEffects(responses, instrument, subgroups);
  const prices = pricing(responses, instrument, subgroups);
  const rounds = stored.kept<RoundResult[]>("rounds") ?? [];
  const synthesis = stored.kept<Synthesis>("synthesis") ?? null;
  return {
    ...summary,
    estimates: [...summary.estimates, ...effects.estimates, ...prices.estimates],
    benchmark: { state: "none" },
    experiments: effects.outcomes.map(withoutEstimates),
    pricing: prices.items.map(withoutEstimates),
    rounds,
    synthesis,
    warnings: [
      NOT_BENCHMARKED,
      ...(panel?.warnings ?? []),
      ...summary.warnings,
      ...effects.warnings,
      ...prices.warnings,
      ...rounds.flatMap(({ warning, synthesis }) => [warning ?? [], synthesis?.warnings ?? []].flat()),
      ...(synthesis?.warnings ?? []),
    ],
  };
}
