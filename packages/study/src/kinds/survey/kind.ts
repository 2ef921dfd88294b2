import { instrumentModels, interviewCount, mostCalls } from "@sondage/instruments";
import type { Kind } from "../../kind.ts";
import { panelModels } from "../../panel.ts";
import { analyseSurvey, type SurveyResults } from "./analyse.ts";
import { conductSurvey, surveyPrompts } from "./conduct.ts";
import { prepareSurvey, type SurveyPlan } from "./plan.ts";
import { surveyReport } from "./report.ts";
import { type SurveySpec, surveySchema } from "./schema.ts";
import { openTexts, personaColumns, responseColumns } from "./tables.ts";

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
  maxCalls: ({ panel, instrument, fielding }) =>
    panel.calls + mostCalls(instrument, interviewCount(fielding, panel.size)),
  tables: (plan) => ({ responses: responseColumns, personas: personaColumns(plan) }),
  conduct: conductSurvey,
  analyse: analyseSurvey,
  texts: openTexts,
  report: surveyReport,
};
