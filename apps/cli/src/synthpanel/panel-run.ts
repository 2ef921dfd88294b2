import {
  judgePanel,
  type PanelFlags,
  panelReport,
  preparePanelJob,
  printedPanel,
  readProfile,
  reportPath,
  requestFromFlags,
  runPanelJob,
  type StudyEvent,
} from "@sondage/study";
import type { SpendingOptions } from "../options.ts";
import { runOrForecast, watchRun } from "../running.ts";
import type { SynthpanelGlobals } from "./globals.ts";
import type { MessageOutput } from "./output.ts";

export type PanelRunFlags = PanelFlags & SpendingOptions & SynthpanelGlobals & { resume?: string };

export async function panelRun(output: MessageOutput, flags: PanelRunFlags): Promise<void> {
  const profile = await readProfile(flags);
  const request = await requestFromFlags(flags, profile);
  // A forecast with no seed would advise adding one to a study file, and there is none.
  if (flags.dryRun && flags.resume === undefined) request.seed ??= 0;
  const job = await preparePanelJob(request, { resume: flags.resume });
  const spending = { ...flags, maxCost: flags.maxCost ?? profile.max_cost, out: job.folder };
  if (flags.dryRun) {
    for (const note of job.context.notes) output.notice(`Warning: ${note}`);
    return runOrForecast(output, job.study, spending);
  }
  const resuming = `To go on without paying twice, give the same command with --resume ${job.id}`;

  function tell(event: StudyEvent): void {
    if (event.type === "start") output.notice(`Saving as ${job.id}.`);
    if (!output.verbose || event.type !== "row" || event.table !== "responses") return;
    const { persona_id, item_id, status, response } = event.row as Record<string, string | null>;
    if (status !== "skipped") output.notice(`Persona ${persona_id}, ${item_id}: ${response ?? status}`);
  }
  const outcome = await watchRun(output, spending, (options) =>
    runPanelJob(job, {
      ...options,
      onEvent(event) {
        options.onEvent?.(event);
        tell(event);
      },
    }),
  );

  const { message, payload, outcome: printed } = printedPanel(outcome, flags, profile);
  output.message(message, payload, panelReport(job.study.title, printed));
  const { code, reason } = judgePanel(outcome, flags);
  const why = [reason, outcome.trouble?.remedy].filter(Boolean).join(" ");
  if (why) output.notice(`\n${why}`);
  if (outcome.common.status !== "complete") output.notice(resuming);
  output.notice(`\nReport: ${reportPath(job.folder)}`);
  process.exitCode = code;
}
