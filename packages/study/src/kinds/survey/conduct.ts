import { codingPrompts } from "@sondage/coding";
import { instrumentPrompts, interview, pretestPrompts, type RoundResult } from "@sondage/instruments";
import { panelPrompts } from "@sondage/panels";
import type { Conduct } from "../../kind.ts";
import { conductPanel } from "../../panel.ts";
import type { SurveyPlan } from "./plan.ts";
import { conductVariations } from "./robustness.ts";
import { asWritten } from "./saved.ts";
import { conductPilot, conductProbes } from "./side-interviews.ts";
import { personaRow } from "./tables.ts";

export const surveyPrompts = {
  panels: panelPrompts,
  instruments: instrumentPrompts,
  coding: codingPrompts,
  pretest: pretestPrompts,
};

export type SurveyConduct = Conduct<typeof surveyPrompts>;

/** Stores the tables `responses` and `personas`, and keeps `rounds` and any `synthesis`. */
export async function conductSurvey(plan: SurveyPlan, run: SurveyConduct): Promise<void> {
  const panel = await conductPanel(plan.panel, run);
  for (const [place, persona] of panel.personas.entries()) run.add("personas", place, personaRow(persona, plan));
  const rounds: RoundResult[] = [];
  run.keep("rounds", rounds);
  const options = { seed: run.seed, prompts: run.prompts.instruments, codingPrompts: run.prompts.coding };
  const rows = interview(panel, plan.instrument, run.runner, {
    ...plan.fielding,
    ...options,
    onRound: (result) => rounds.push(result),
    onSynthesis: (synthesis) => run.keep("synthesis", synthesis),
  });
  for await (const row of rows) run.add("responses", row.position, row);
  const written = asWritten(plan);
  await conductPilot(written, options, run);
  await conductVariations(written, panel, options, run);
  await conductProbes(written, panel, options, run);
}
