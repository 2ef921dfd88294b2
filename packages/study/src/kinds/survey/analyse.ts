import type { Synthesis } from "@sondage/coding";
import {
  breakdownsOf,
  collectAnswers,
  type OutcomeEffects,
  type PricingResult,
  pricing,
  type Response,
  type Robustness,
  type RoundResult,
  type SurveySummary,
  summariseAnswers,
  treatmentEffects,
} from "@sondage/instruments";
import type { Results, Stored } from "../../kind.ts";
import { storedPanel } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";
import { analyseVariations } from "./robustness.ts";
import { asWritten } from "./saved.ts";
import { analyseTrust, type TrustResults } from "./trust.ts";

/** What a survey adds to `summary.json`. The estimates of `experiments` and `pricing` are among `estimates`. */
export interface SurveyResults extends Results, SurveySummary, TrustResults {
  experiments: Omit<OutcomeEffects, "estimates">[];
  pricing: Omit<PricingResult, "estimates">[];
  robustness: Robustness | null;
  rounds: RoundResult[];
  synthesis: Synthesis | null;
}

const withoutEstimates = <T extends { estimates: unknown }>({ estimates: _, ...rest }: T) => rest;

export function analyseSurvey(plan: SurveyPlan, stored: Stored): SurveyResults {
  const { instrument } = plan;
  const panel = storedPanel(plan.panel, stored) ?? undefined;
  const answers = collectAnswers(stored.rows<Response>("responses"), instrument, panel);
  // A model that writes the personas may leave out an attribute that was asked for.
  const by = plan.by?.filter((name) => panel?.personas.some(({ attributes }) => Object.hasOwn(attributes, name)));
  const breakdowns = panel ? breakdownsOf(panel, by) : [];
  const summary = summariseAnswers(answers, breakdowns);
  const effects = treatmentEffects(answers, breakdowns);
  const prices = pricing(answers, breakdowns);
  const trust = analyseTrust(plan, answers, stored);
  const estimates = [...summary.estimates, ...effects.estimates, ...prices.estimates];
  const varied = analyseVariations(asWritten(plan), estimates, panel, stored);
  const rounds = stored.kept<RoundResult[]>("rounds") ?? [];
  const synthesis = stored.kept<Synthesis>("synthesis") ?? null;
  return {
    ...summary,
    ...trust,
    estimates: [...estimates, ...trust.estimates],
    robustness: varied.robustness,
    experiments: effects.outcomes.map(withoutEstimates),
    pricing: prices.items.map(withoutEstimates),
    rounds,
    synthesis,
    warnings: [
      ...trust.warnings,
      ...(panel?.warnings ?? []),
      ...summary.warnings,
      ...effects.warnings,
      ...prices.warnings,
      ...varied.warnings,
      ...rounds.flatMap((round) => roundWarnings(round, rounds.length)),
      ...(synthesis?.warnings ?? []),
    ],
  };
}

/** Among several rounds, a synthesis's warning names its own. */
function roundWarnings({ round, warning, synthesis }: RoundResult, rounds: number): string[] {
  const own = (synthesis?.warnings ?? []).map((text) => (rounds > 1 ? `Round "${round}": ${text}` : text));
  return warning === undefined ? own : [warning, ...own];
}
