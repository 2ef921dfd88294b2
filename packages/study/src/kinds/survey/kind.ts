import { instrumentModels, interviewCount, mostAttempts, mostCalls, reportedItems } from "@sondage/instruments";
import type { Kind } from "../../kind.ts";
import { panelModels } from "../../panel.ts";
import { analyseSurvey, type SurveyResults } from "./analyse.ts";
import { conductSurvey, surveyPrompts } from "./conduct.ts";
import { discloseSurvey } from "./disclosure.ts";
import { evidenceWarnings } from "./evidence.ts";
import { prepareSurvey, type SurveyPlan } from "./plan.ts";
import { surveyReport } from "./report.ts";
import { VARIATION_TABLE } from "./robustness.ts";
import { asWritten, extendSurvey, firstInterview } from "./saved.ts";
import { type SurveySpec, surveySchema } from "./schema.ts";
import { sideCalls } from "./side-interviews.ts";
import { openTexts, personaColumns, responseColumns } from "./tables.ts";
import { variationCalls } from "./variations.ts";
import { wideSurvey } from "./wide.ts";

export const surveyKind: Kind<SurveySpec, SurveyPlan, SurveyResults, typeof surveyPrompts> = {
  label: "Survey",
  schema: surveySchema,
  prompts: surveyPrompts,
  prepare: prepareSurvey,
  models: ({ fielding, panel, instrument }) => [
    ...Object.keys(fielding.models ?? {}),
    ...panelModels(panel),
    ...instrumentModels(instrument),
  ],
  maxCalls: (plan) =>
    plan.panel.calls +
    mostCalls(plan.instrument, interviewCount(plan.fielding, plan.panel.size)) +
    sideCalls(asWritten(plan)) +
    variationCalls(asWritten(plan)),
  maxAttempts: ({ instrument }) => mostAttempts(instrument),
  comparedModels: ({ variations = [] }) => variations.flatMap(({ model }) => model ?? []),
  withoutModels: (spec) => ({ ...spec, robustness: spec.robustness && { ...spec.robustness, models: undefined } }),
  warnings: (plan) => [...plan.left_out, ...evidenceWarnings(plan)],
  tables: (plan) => ({
    responses: responseColumns,
    personas: personaColumns(plan),
    ...(plan.pilot && { pilot_responses: responseColumns }),
    ...(plan.variations && { [VARIATION_TABLE]: ["setup", ...responseColumns] }),
    ...(plan.probing && { probes: responseColumns }),
  }),
  answersDescribe: "the model and its personas and not a population",
  conduct: conductSurvey,
  analyse: analyseSurvey,
  texts: openTexts,
  extend: extendSurvey,
  conversation: firstInterview,
  disclose: discloseSurvey,
  wide: wideSurvey,
  wordings: (plan) => reportedItems(plan.instrument),
  report: surveyReport,
};
