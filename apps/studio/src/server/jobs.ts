import { randomUUID } from "node:crypto";
import { InputError } from "@sondage/core";
import type { Progress } from "@sondage/llm";
import { type Fact, formatCost, formatCount } from "@sondage/report";
import { type RunOptions, runStudy, type Study, type StudyEvent, troubleWith } from "@sondage/study";
import type { Workspace } from "./workspace.ts";

const RECENT_ROWS = 6;

/** A run as the page watches it. */
export interface JobView {
  id: string;
  /** Of the study file that it runs. */
  version: string;
  state: "running" | "stopping" | "complete" | "incomplete" | "refused";
  run: string;
  /** From 0 to 1. */
  share: number;
  facts: Fact[];
  /** The latest answers, newest first. */
  recent: { number: number; label: string; text: string }[];
  headline?: string;
  message?: string;
}

interface Job extends Omit<JobView, "share" | "facts"> {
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

/** The latest run of each study file. A run belongs to the server, so it goes on when its tab is closed. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();

  constructor(private readonly workspace: Workspace) {}

  isRunning(path: string): boolean {
    return ["running", "stopping"].includes(this.jobs.get(path)?.state ?? "");
  }

  start(path: string, { study, version }: { study: Study; version: string }, options: RunOptions): void {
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
    job.done = runStudy(study, { ...options, signal: stop.signal, onEvent: (event) => hear(job, event) }).then(
      ({ summary }) => {
        const trouble = troubleWith(summary);
        job.state = trouble ? "incomplete" : "complete";
        job.headline = trouble?.headline;
        job.message = trouble?.remedy;
      },
      (error) => {
        job.state = "refused";
        job.message = this.workspace.explain(error);
      },
    );
  }

  view(path: string): JobView | null {
    const job = this.jobs.get(path);
    if (!job) return null;
    const { id, version, state, run, recent, headline, message, calls } = job;
    const { done = 0, replayed = 0, failed = 0, cost_usd = 0 } = job.progress ?? {};
    const facts = [
      { label: "New replies", value: formatCount(done) },
      { label: "Already saved", value: formatCount(replayed) },
      { label: "Failed", value: formatCount(failed) },
      { label: "Cost", value: formatCost(cost_usd) },
    ];
    const share = state === "complete" ? 1 : Math.min(1, (done + replayed) / Math.max(1, calls));
    return { id, version, state, run, share, facts, recent, headline, message };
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
