import type { SurveyAnswers } from "../../summary/answers.ts";
import { type Audit, audit } from "../audit.ts";
import { answerFindings, type Finding } from "./findings.ts";
import type { ProbeResult } from "./probes.ts";
import { wordingFindings } from "./wording.ts";

export interface Pretest {
  /** In the order of the items. */
  findings: Finding[];
  probes: Omit<ProbeResult, "finding">[];
}

export interface PretestOptions {
  /** The answers' audit, if it has been made already. */
  audited?: Audit;
  /** What `reviewProbes` found. */
  probes?: readonly ProbeResult[];
}

/** Leads for the questionnaire's author to check with people. It makes no call. */
export function pretest(
  answers: SurveyAnswers,
  { audited = audit(answers), probes = [] }: PretestOptions = {},
): Pretest {
  const places = new Map(answers.items.map(({ item }, place) => [item.id, place]));
  const findings = [
    ...answerFindings(answers, audited.items),
    ...wordingFindings(answers),
    ...probes.flatMap(({ finding }) => finding ?? []),
  ];
  return {
    findings: findings.sort((a, b) => places.get(a.item_id)! - places.get(b.item_id)!),
    probes: probes.map(({ finding, ...counts }) => counts),
  };
}
