import type { Analysis, Estimate } from "@sondage/core";
import {
  audit,
  type Benchmark,
  benchmarkAnswers,
  type Correction,
  collectAnswers,
  correctSurvey,
  type ItemAudit,
  isDiagnostic,
  type Pretest,
  type ProbeResult,
  pretest,
  type Response,
  type SurveyAnswers,
} from "@sondage/instruments";
import type { Stored } from "../../kind.ts";
import type { SurveyPlan } from "./plan.ts";

export const unbenchmarkedWarning = (corrected: boolean): string =>
  `There is no benchmark: ${corrected ? "all but the corrected figures" : "these results"} describe this model and these personas, and not a population.`;

/** How far a survey's answers can be trusted. The parts' estimates and warnings are among the run's. */
export interface TrustResults {
  benchmark: Omit<Benchmark, keyof Analysis>;
  correction: Omit<Correction, keyof Analysis> | null;
  audit: ItemAudit[];
  pretest: Pretest;
}

export const isTrustEstimate = (row: Estimate): boolean => row.source !== undefined || isDiagnostic(row);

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
    warnings: [...(human ? [] : [unbenchmarkedWarning(!!pilot)]), ...parts.flatMap((part) => part.warnings)],
  };
}
