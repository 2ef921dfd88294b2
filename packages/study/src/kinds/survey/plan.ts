import { within } from "@sondage/core";
import { breakdownsOf, type Fielding, type Instrument, withControlArms } from "@sondage/instruments";
import { fieldingOf } from "../../fielding.ts";
import type { Preparation } from "../../kind.ts";
import { checkAudienceGroups, expectedPanel, type PanelPlan, preparePanel } from "../../panel.ts";
import { type EvidencePlan, prepareEvidence } from "./evidence.ts";
import { prepareInstrument } from "./instrument.ts";
import type { SurveySpec } from "./schema.ts";
import { prepareVariations, type Variation } from "./variations.ts";

export interface SurveyPlan extends EvidencePlan {
  panel: PanelPlan;
  instrument: Instrument;
  /** The instrument before any round was added to the saved run. */
  unextended?: Instrument;
  fielding: Fielding;
  by?: string[];
  variations?: Variation[];
  /** What was left out of the files that it names, and the defaults that a pack ran with. */
  left_out: string[];
}

export async function prepareSurvey(spec: SurveySpec, context: Preparation): Promise<SurveyPlan> {
  const { by } = spec;
  const panel = await preparePanel(spec.panel, context);
  const drawn = expectedPanel(panel);
  const fielding = fieldingOf(spec, panel);
  checkAudienceGroups(spec.panel, by);
  if (drawn && by) within(["by"], () => breakdownsOf(drawn, by));
  const left_out: string[] = [];
  const written = await prepareInstrument(spec.instrument, context.files, drawn, (line) => left_out.push(line));
  // No person saw a control arm, so it could not be corrected.
  const instrument = spec.pretest?.control && !spec.correct ? withControlArms(written) : written;
  const variations =
    spec.robustness && (await prepareVariations(spec.robustness, { panel, instrument, fielding }, context));
  return {
    panel,
    instrument,
    fielding,
    by,
    variations,
    left_out,
    ...(await prepareEvidence(spec, written, panel, context.files)),
  };
}
