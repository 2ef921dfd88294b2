import { randomUUID } from "node:crypto";
import { InputError } from "@sondage/core";
import type { Progress, Stop } from "@sondage/llm";
import { type Fact, formatCost, formatCount } from "@sondage/report";
import { type RunOptions, runStudy, type StudyEvent, type Summary, troubleWith, withRun } from "@sondage/study";
import type { Placed } from "./forecasts.ts";
import type { Readings } from "./readings.ts";
import type { Workspace } from "./workspace.ts";

const RECENT_ROWS = 6;
/** A reply in flight is paid for, so a stop waits for even a slow model. */
const GRACE_MS = 600_000;

/** In place of remedies that name a command's options. */
const REMEDIES: Partial<Record<Stop["reason"], string>> = {
  interrupted: "It was stopped. Its replies are saved, and resuming pays only for the rest.",
  cap: "Another call could have passed the spending cap. Raise the cap to go on.",
  limit: "It made the most calls that its forecast allowed for. Resume to go on.",
};

/** A run as the page watches it. */
export interface JobView {
  id: string;
  /** Of the study's files, as it runs them. */
  version: string;
  state: "running" | "stopping" | "complete" | "incomplete" | "refused";
  /** It is running or stopping. */
  live: boolean;
  run: string;
  /** From 0 to 1. */
  share: number;
  facts: Fact[];
  /** The latest answers, newest first. */
  recent: { number: number; label: string; text: string }[];
  headline?: string;
  message?: string;
}

interface Job extends Omit<JobView, "live" | "share" | "facts"> {
  calls: number;
  progress?: Progress;
  stop: AbortController;
  done?: Promise<void>;
}

function hear(job: Job, event: StudyEvent): void {
  if (event.type === "start") job.calls = event.calls;
  if (event.type === "progress") job.progress = event.progress;
  if (event.type === "waiting") job.message = `Waiting ${Math.round(event.seconds)} seconds for ${event.model}.`;
  if (event.type !== "row") return;
  const row = event.row as Record<string, unknown>;
  const text = row.response ?? row.text ?? row.rating ?? null;
  if (text === null) return;
  const label = String(row.item_id ?? row.speaker ?? row.dimension ?? row.material_id ?? "");
  const number = (job.recent[0]?.number ?? 0) + 1;
  job.recent = [{ number, label, text: String(text) }, ...job.recent.slice(0, RECENT_ROWS - 1)];
  job.message = undefined;
}

function outcomeOf(summary: Summary): Pick<Job, "state" | "headline" | "message"> {
  const trouble = troubleWith(summary);
  if (!trouble) return { state: "complete", message: undefined };
  const own = summary.stopped && REMEDIES[summary.stopped.reason];
  const message = own ?? trouble.remedy.replace("run the same command again", "resume");
  return { state: "incomplete", headline: trouble.headline, message };
}

/** The latest run of each study file. A run belongs to the server, so it goes on when its tab is closed. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();

  constructor(
    private readonly workspace: Workspace,
    private readonly readings: Readings,
  ) {}

  isRunning(path: string): boolean {
    return ["running", "stopping"].includes(this.jobs.get(path)?.state ?? "");
  }

  start({ study, version, options }: Placed, limits: Pick<RunOptions, "maxCalls" | "maxCost" | "mode">): void {
    const path = study.source.name;
    if (this.isRunning(path)) throw new InputError("This study is already running.");
    const stop = new AbortController();
    const job: Job = {
      id: randomUUID(),
      version,
      state: "running",
      run: this.workspace.name(options.out),
      calls: 0,
      recent: [],
      stop,
    };
    this.jobs.set(path, job);
    const onEvent = (event: StudyEvent) => hear(job, event);
    job.done = runStudy(study, { ...options, ...limits, signal: stop.signal, graceMs: GRACE_MS, onEvent })
      .then((outputs) => withRun(outputs.folder, (run) => this.readings.analysis(run, outputs)))
      .then(
        ({ summary }) => void Object.assign(job, outcomeOf(summary)),
        (error) => void Object.assign(job, { state: "refused", message: this.workspace.explain(error) }),
      );
  }

  view(path: string): JobView | null {
    const job = this.jobs.get(path);
    if (!job) return null;
    const { id, version, state, run, recent, headline, message, calls } = job;
    const { done = 0, replayed = 0, failed = 0, asked_again = 0, cost_usd = 0 } = job.progress ?? {};
    const facts = [
      { label: "New replies", value: formatCount(done) },
      { label: "Already saved", value: formatCount(replayed) },
      { label: "Failed", value: formatCount(failed) },
      { label: "Cost", value: formatCost(cost_usd) },
    ];
    const share = state === "complete" ? 1 : Math.min(1, (done + replayed) / Math.max(1, calls + asked_again));
    return { id, version, state, live: this.isRunning(path), run, share, facts, recent, headline, message };
  }

  stop(path: string): void {
    if (!this.isRunning(path)) return;
    const job = this.jobs.get(path)!;
    job.state = "stopping";
    job.stop.abort();
  }

  /** Resolves once the study's run, if it has one, has ended and saved its answers. */
  async ended(path: string): Promise<void> {
    await this.jobs.get(path)?.done;
  }

  async stopAll(): Promise<void> {
    const paths = [...this.jobs.keys()];
    for (const path of paths) this.stop(path);
    await Promise.all(paths.map((path) => this.ended(path)));
  }
}
