import { counted } from "@sondage/core";
import { forecastBlocks, formatCost, formatCount } from "@sondage/report";
import {
  exitCode,
  forecastStudy,
  type RunOptions,
  type RunResult,
  reportPath,
  runStudy,
  type Study,
  type StudyEvent,
  troubleWith,
  updatePanelResult,
} from "@sondage/study";
import { askYesOrNo } from "./ask.ts";
import { liveTurns } from "./live-turns.ts";
import { queueAddress, type SpendingOptions } from "./options.ts";
import type { Output } from "./output.ts";
import { type ProgressBar, progressBar } from "./progress.ts";

const ANNOUNCED_CALLS = 100;
const UNFINISHED = 2;
const INTERRUPTED = 130;

type Flags = SpendingOptions & { out: string };

/** Runs with a progress bar. The first Ctrl-C saves what is in flight, and a second leaves at once. */
export async function watchRun<Result>(
  output: Output,
  flags: Flags,
  run: (options: RunOptions) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  let bar: ProgressBar | undefined;
  const say = (message: string): void => {
    bar?.clear();
    output.notice(message);
  };
  const interrupt = (): void => {
    if (stop.signal.aborted) process.exit(INTERRUPTED);
    say("Stopping, and saving the answers in flight. Press Ctrl-C again to leave at once.");
    stop.abort();
  };
  const spoken = liveTurns();
  const onEvent = (event: StudyEvent): void => {
    output.stream(event);
    if (event.type === "start") {
      process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
      if (event.calls >= ANNOUNCED_CALLS && !flags.offline)
        say(`${event.title}: up to ${counted(event.calls, "call")}.`);
      if (!output.quiet) bar = progressBar(event.calls);
    }
    const turn = output.outputFormat === "text" && spoken(event);
    if (turn) say(turn);
    if (event.type === "progress") {
      const { done, failed, parked, retries } = event.progress;
      // Once a call may have been paid for, an error no longer has the status of a refused start.
      if (done + failed + parked + retries > 0) process.exitCode = UNFINISHED;
      bar?.update(event.progress);
    }
    if (event.type === "waiting") say(`Waiting ${Math.round(event.seconds)} s for ${event.model} (${event.reason}).`);
  };
  const transport =
    flags.queue === undefined
      ? undefined
      : await (await import("@sondage/queue")).queueTransport(queueAddress(flags.queue));
  try {
    return await run({
      transport,
      out: flags.out,
      mode: flags.offline ? "offline" : flags.batch ? "batch" : "live",
      maxCost: flags.maxCost,
      maxCalls: flags.maxCalls,
      maxConcurrent: flags.maxConcurrent,
      confirm: (calls) => flags.yes || askYesOrNo(`This study can make ${formatCount(calls)} new calls. Go on?`),
      confirmed: flags.yes,
      signal: stop.signal,
      onEvent,
    });
  } finally {
    bar?.clear();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    await transport?.close();
  }
}

/** Prints a run's results and where they are, and sets the exit status. */
export function printRun(output: Output, { summary, report, folder, paid }: RunResult): void {
  output.result(summary, report, { brief: true });
  const trouble = troubleWith(summary);
  const replayed = paid.replayed > 0 ? `, ${formatCount(paid.replayed)} from the journal` : "";
  if (trouble) output.notice(`\n${trouble.headline}. ${trouble.remedy}`);
  output.notice(`\n${counted(paid.calls, "new call")} (cost: ${formatCost(paid.cost_usd)})${replayed}.`);
  output.notice(`Report: ${reportPath(folder)}`);
  process.exitCode = exitCode(summary);
}

/** The same for a saved run that has gone on. If it is a panel result, its JSON file is brought up to date first. */
export async function printRerun(output: Output, result: RunResult): Promise<void> {
  await updatePanelResult(result);
  printRun(output, result);
}

/** What `sondage run` does with a study, for any command that builds one. */
export async function runOrForecast(output: Output, study: Study, flags: Flags): Promise<void> {
  if (!flags.dryRun) return printRun(output, await watchRun(output, flags, (options) => runStudy(study, options)));
  const forecast = await forecastStudy(study, {
    out: flags.out,
    batch: flags.batch,
    onCall: (call) => output.stream({ type: "request", ...call }),
  });
  output.result(forecast, forecastBlocks(forecast));
}
