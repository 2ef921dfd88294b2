import type { Analysis, Estimate } from "@sondage/core";
import {
  audit,
  type Benchmark,
  benchmarkAnswers,
  type Correction,
  collectAnswers,
  correctSurvey,
  type ItemAudit,
  measureNames,
  type Pretest,
  type ProbeResult,
  pretest,
  type Response,
  type SurveyAnswers,
} from "@sondage/instruments";
import type { Stored } from "../../kind.ts";
import type { SurveyPlan } from "./plan.ts";

const NOT_BENCHMARKED =
  "There is no benchmark: these results describe this model and these personas, and not a population.";

const ONLY_CORRECTED =
  "There is no benchmark: all but the corrected figures describe this model and these personas, and not a population.";

/** How far a survey's answers can be trusted. The parts' estimates and warnings are among the run's. */
export interface TrustResults {
  benchmark: Omit<Benchmark, keyof Analysis>;
  correction: Omit<Correction, keyof Analysis> | null;
  audit: ItemAudit[];
  pretest: Pretest;
}

const TRUST_QUANTITIES = new Set<string>([...measureNames, "first_option_effect"]);

/** Such an estimate is about an item's answers, and is not one of them. */
export const isTrustEstimate = ({ quantity, source }: Estimate): boolean =>
  source !== undefined || TRUST_QUANTITIES.has(quantity);

const findingsOf = <T extends Analysis>({ estimates: _, warnings: __, ...rest }: T): Omit<T, keyof Analysis> => rest;

export function analyseTrust(
  { benchmark: human, pilot, instrument }: SurveyPlan,
  answers: SurveyAnswers,
  stored: Stored,
): TrustResults & Analysis {
  const benchmark = benchmarkAnswers(answers, human ?? null);
  const correction =
    pilot &&
    correctSurvey(answers, collectAnswers(stored.rows<Response>("pilot_responses"), instrument, pilot.panel), pilot);
  const audited = audit(answers);
  const parts = correction ? [correction, benchmark, audited] : [benchmark, audited];
  return {
    benchmark: findingsOf(benchmark),
    correction: correction ? findingsOf(correction) : null,
    audit: audited.items,
    pretest: pretest(answers, { audited, probes: stored.kept<ProbeResult[]>("probes") }),
    estimates: parts.flatMap((part) => part.estimates),
    warnings: [...(human ? [] : [pilot ? ONLY_CORRECTED : NOT_BENCHMARKED]), ...parts.flatMap((part) => part.warnings)],
  };
}
