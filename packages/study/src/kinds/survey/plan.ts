import { InputError, within } from "@sondage/core";
import { breakdownsOf, checkFielding, type Fielding, type Instrument, withControlArms } from "@sondage/instruments";
import type { Preparation } from "../../kind.ts";
import { type PanelPlan, preparePanel } from "../../panel.ts";
import { type EvidencePlan, prepareEvidence } from "./evidence.ts";
import { prepareInstrument } from "./instrument.ts";
import type { SurveySpec } from "./schema.ts";

export interface SurveyPlan extends EvidencePlan {
  panel: PanelPlan;
  instrument: Instrument;
  fielding: Fielding;
  by?: string[];
}

export async function prepareSurvey(spec: SurveySpec, context: Preparation): Promise<SurveyPlan> {
  const { models, blend, replicates, by } = spec;
  if (models && spec.model) throw new InputError('Give either "model" or "models", not both.', { path: ["models"] });
  const panel = await preparePanel(spec.panel, context);
  const { drawn } = panel;
  const fielding = { models, blend, replicates };
  checkFielding(fielding, panel.size - (drawn?.personas.filter((persona) => persona.model).length ?? 0));
  if (drawn && by) within(["by"], () => breakdownsOf(drawn, by));
  const written = await prepareInstrument(spec.instrument, context.files, drawn);
  // No person saw a control arm, so it could not be corrected.
  const instrument = spec.pretest?.control && !spec.correct ? withControlArms(written) : written;
  return { panel, instrument, fielding, by, ...(await prepareEvidence(spec, written, panel, context.files)) };
}
