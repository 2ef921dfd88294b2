import type { Panel } from "@sondage/core";
import {
  administer,
  type Instrument,
  type InterviewOptions,
  interview,
  interviewCount,
  mostCalls,
  pilotOptions,
  reportedItems,
  reviewProbes,
  withProbes,
} from "@sondage/instruments";
import type { SurveyConduct } from "./conduct.ts";
import type { SurveyPlan } from "./plan.ts";

/** Only the panel's own answers are summarised for the report. */
const unsummarised = (instrument: Instrument): Instrument => ({ ...instrument, synthesis: undefined });

/** The most calls that the pilot's personas and the probes add. */
export function sideCalls({ pilot, probing, instrument, fielding }: SurveyPlan): number {
  const predicting =
    pilot && mostCalls(unsummarised(instrument), interviewCount(fielding, pilot.panel.personas.length));
  const probed =
    probing &&
    mostCalls(withProbes(unsummarised(probing.instrument), probing.probes), probing.size) +
      reportedItems(instrument).length;
  return (predicting ?? 0) + (probed ?? 0);
}

/** Interviews the personas of the pilot's people just as the panel's, and stores the table `pilot_responses`. */
export async function conductPilot(
  { pilot, instrument, fielding }: SurveyPlan,
  options: InterviewOptions,
  run: SurveyConduct,
): Promise<void> {
  if (!pilot) return;
  const own = { ...options, ...fielding, ...pilotOptions(pilot, instrument) };
  for await (const row of interview(pilot.panel, unsummarised(instrument), run.runner, own)) {
    run.add("pilot_responses", row.position, row);
  }
}

/** Takes a few personas through the questionnaire again with probes. Stores the table `probes`, and keeps their review. */
export async function conductProbes(
  { probing, instrument }: SurveyPlan,
  panel: Panel,
  options: InterviewOptions,
  run: SurveyConduct,
): Promise<void> {
  if (!probing) return;
  const few = { ...panel, personas: panel.personas.slice(0, probing.size) };
  const probed = withProbes(unsummarised(probing.instrument), probing.probes, run.prompts.pretest);
  const rows = await administer(few, probed, run.runner, { ...options, key: ["probes"] });
  for (const row of rows) run.add("probes", row.position, row);
  // A review of some of the replies would have to be paid for again.
  if (rows.some(({ status }) => status === "failed" || status === "pending")) return;
  run.keep(
    "probes",
    await reviewProbes(rows, instrument, run.runner, { seed: run.seed, prompts: run.prompts.pretest }),
  );
}
