import { Parked, type Reply } from "@sondage/core";
import type { Sent } from "../journal/parts.ts";
import type { CallId, Recorder } from "../journal/recorder.ts";
import type { Model, Models } from "../models/model.ts";
import { type Note, Warnings } from "../warning.ts";
import type { Verdict } from "./appraise.ts";
import { Budget, type Scope } from "./budget.ts";
import { isUserLimit } from "./stops.ts";
import type { RunEvent, Stop } from "./summary.ts";
import { Uses } from "./use.ts";

const money = (usd: number): string => `$${Number(usd.toPrecision(4))}`;

const rank = (stop: Stop): number => (isUserLimit(stop) ? 0 : stop.reason === "interrupted" ? 2 : 1);

/** What the parts of one runner share: the journal, the money, the warnings, and whether it has stopped. */
export class RunState {
  readonly warnings = new Warnings();
  readonly uses = new Uses();
  budget: Budget | undefined;
  retries = 0;
  stopped: Stop | null = null;
  /** Set once nothing more may be sent. One error serves every call: a million stack traces take seconds. */
  halted: Parked | undefined;
  onHalt = (): void => {};

  constructor(
    readonly recorder: Recorder,
    readonly models: Models,
    readonly emit: (event: RunEvent) => void,
  ) {}

  capAt(usd: number, scope: Scope): void {
    this.budget = new Budget(usd, scope, this.recorder, this.models);
  }

  /** Records why calls will be left unanswered. A fault outranks a limit, and an interruption outranks both. */
  report(stop: Stop): void {
    if (this.stopped && rank(stop) <= rank(this.stopped)) return;
    this.stopped = stop;
    this.emit({ type: "stopped", stop });
  }

  /** Sends nothing more. Stored replies are still replayed. */
  halt(stop: Stop): Parked {
    this.report(stop);
    this.halted ??= new Parked(stop.reason === "cap" ? "cap" : "stopped", stop.message);
    this.onHalt();
    return this.halted;
  }

  haltAtCap(needed: number): Parked {
    const { cap, spent } = this.budget!;
    const message =
      `The spending cap of ${money(cap)} cannot cover another call: ${money(spent)} is spent or set aside, and ` +
      `the next could cost ${money(needed)}. Raise the cap (--max-cost) to go on.`;
    return this.halt({ reason: "cap", message });
  }

  /** Counts the warnings that one call gives rise to, whether it is new or replayed. */
  note({ name }: Model, notes: Note[], reply?: Reply): void {
    for (const note of notes) this.warnings.add(name, note);
    if (reply?.finish !== "rejected") return;
    const message =
      `Requests to ${name} were rejected before the model saw them, and count as refused (${reply.text}). ` +
      "They are asked again only if they change, or in a new folder.";
    this.warnings.add(name, { code: "calls_rejected", message }, { id: `${name} rejected` });
  }

  /** Queues all that an attempt adds to the journal. */
  record(id: CallId, model: Model, { charged, final, learned }: Verdict): void {
    if (charged) this.recorder.charge(charged);
    if (learned) this.models.saveLessons(model);
    if (!final) return;
    this.models.pin(model);
    this.recorder.keep(id, final.sent, final.reply);
  }

  /** Waits until what is queued is in the journal. If it cannot be written, nothing more is paid for. */
  async saved(): Promise<void> {
    try {
      await this.recorder.saved();
    } catch (error) {
      throw this.halt({ reason: "storage", message: (error as Error).message });
    }
  }

  async store(id: CallId, model: Model, sent: Sent, reply: Reply): Promise<Reply> {
    this.record(id, model, { charged: reply, final: { reply, sent }, learned: false });
    this.uses.add(id, sent, reply);
    await this.saved();
    return reply;
  }
}
