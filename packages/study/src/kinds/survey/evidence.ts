import { InputError, type Table } from "@sondage/core";
import {
  benchmarkWarnings,
  checkInstrument,
  type HumanBenchmark,
  type Instrument,
  type Pilot,
  type PretestSpec,
  preparePilot,
  refuseToplines,
  withProbes,
} from "@sondage/instruments";
import { type FramedPanel, pilotPanel } from "@sondage/panels";
import { under } from "../../file/document.ts";
import type { Files } from "../../file/files.ts";
import type { PanelPlan } from "../../panel.ts";
import { benchmarkIn, peopleIn } from "./people.ts";
import type { SurveyPlan } from "./plan.ts";
import type { SurveySpec } from "./schema.ts";

/** The keys that say how far a survey can be trusted, resolved: `benchmark`, `correct` and `pretest`. */
export interface EvidencePlan {
  benchmark?: HumanBenchmark;
  pilot?: Pilot;
  /** The questionnaire as written, without control arms, and how many personas are probed on it. */
  probing?: { instrument: Instrument; probes: PretestSpec["probes"]; size: number };
}

async function loadBenchmark(
  { file, name, ...options }: NonNullable<SurveySpec["benchmark"]>,
  instrument: Instrument,
  files: Files,
) {
  const names = [file].flat();
  const tables: Table[] = [];
  for (const each of names) tables.push(await files.table(each));
  return benchmarkIn(tables, instrument, { ...options, name: name ?? names[0] });
}

async function loadPilot(
  spec: NonNullable<SurveySpec["correct"]>,
  instrument: Instrument,
  panel: FramedPanel | null,
  files: Files,
) {
  if (!panel) throw new InputError("A pilot cannot be matched to personas that a model writes. Use margins or data.");
  const { table, warnings } = peopleIn(await files.table(spec.file), spec.weights);
  refuseToplines(table);
  const pilot = preparePilot(table, { ...spec, instrument, panel, personas: pilotPanel(panel, table, spec) });
  return { ...pilot, warnings: [...warnings, ...pilot.warnings] };
}

export async function prepareEvidence(
  spec: SurveySpec,
  instrument: Instrument,
  panel: PanelPlan,
  files: Files,
): Promise<EvidencePlan> {
  const { benchmark, correct, pretest } = spec;
  const plan: EvidencePlan = {};
  if (benchmark) plan.benchmark = await under(["benchmark"], () => loadBenchmark(benchmark, instrument, files));
  if (correct) {
    const people = panel.spec.variants ? null : panel.drawn;
    plan.pilot = await under(["correct"], () => loadPilot(correct, instrument, people, files));
  }
  if (pretest && pretest.probes.length > 0) {
    plan.probing = { instrument, probes: pretest.probes, size: Math.min(pretest.n, panel.size) };
    await under(["instrument"], () => checkInstrument(withProbes(instrument, pretest.probes)));
  }
  return plan;
}

/** What is already known to be amiss, for a dry run. */
export function evidenceWarnings({ benchmark, pilot, instrument, panel: { drawn } }: SurveyPlan): string[] {
  const compared = benchmark && (drawn ? benchmarkWarnings(benchmark, instrument, drawn) : benchmark.warnings);
  return [...(compared ?? []), ...(pilot?.warnings ?? [])];
}
