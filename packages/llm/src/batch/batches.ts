import { randomBytes } from "node:crypto";
import { type ChatRequest, DEMO, InputError, Parked } from "@sondage/core";
import { type CallId, jobId } from "../journal/recorder.ts";
import { fit } from "../models/fit.ts";
import type { Model } from "../models/model.ts";
import type { Pending } from "../runner/attempt.ts";
import { mostCost } from "../runner/budget.ts";
import type { RunState } from "../runner/state.ts";
import { isUserLimit } from "../runner/stops.ts";
import type { BatchStatus } from "../runner/summary.ts";
import { Prefixes } from "../schedule/prefixes.ts";
import { versionHeader } from "../wire/anthropic.ts";
import type { Clients } from "../wire/clients.ts";
import { Ledger, statusOf } from "./ledger.ts";
import { RemoteBatches } from "./remote.ts";

/** Calls gathered for one batch, and not yet submitted. */
interface Draft {
  token: string;
  model: Model;
  /** Only calls of one group can share a batch. */
  group: string;
  calls: number;
  bytes: number;
}

/** For a batch's envelope, and our token in each id. */
const SPARE_BYTES = { batch: 1000, call: 16 };

/** Gathers a wave of calls for the providers' batch APIs, and keeps calls parked while their batch is out. */
export class Batches {
  private readonly ledger: Ledger;
  private readonly drafts: Draft[] = [];
  private readonly remotes = new Map<string, Promise<RemoteBatches>>();
  private readonly prefixes = new Prefixes();
  private readonly parked = new Parked("batch", "This call waits for a batch.");
  private withheld = false;

  constructor(
    private readonly state: RunState,
    private readonly clients: Clients,
  ) {
    this.ledger = new Ledger(state.recorder);
  }

  /** @throws InputError when the model's provider has no batch API. */
  check(model: Model): void {
    if (model.provider === DEMO || model.definition?.batch) return;
    throw new InputError(
      `${model.provider} has no batch API here; OpenAI, Anthropic and Groq do. Run without --batch.`,
    );
  }

  parkIfWaiting(id: CallId): void {
    if (this.ledger.records.length + this.drafts.length === 0) return;
    const holder = this.ledger.holder(id);
    if (holder && [...this.ledger.records, ...this.drafts].some(({ token }) => token === holder)) throw this.parked;
  }

  async add({ id, model, request }: Pending): Promise<never> {
    const { state } = this;
    this.check(model);
    const prefixes = this.prefixes.register(model.name, request);
    const cached = (await this.prefixes.shared(prefixes))?.messages ?? 0;
    const { api } = await this.remote(model.provider);
    const sent = fit(model, request);
    const usd = mostCost(model, sent.request, true) ?? 0;
    if (state.halted) throw state.halted;
    if (state.budget && !state.budget.promise(usd)) throw state.haltAtCap(usd);
    const chat = sent.request as ChatRequest;
    const job = { id: jobId(id), provider: model.provider, model: model.model, request: chat, cache_messages: cached };
    const draft = this.draftFor(model, chat, api.bytes(job) + SPARE_BYTES.call);
    this.ledger.hold(draft.token, id, sent, cached, usd);
    await state.saved();
    throw this.parked;
  }

  private draftFor(model: Model, request: ChatRequest, bytes: number): Draft {
    const { batch: limit, protocol } = model.definition!;
    // Anthropic's API version is set for a whole batch.
    const group = model.name + (protocol === "anthropic" ? JSON.stringify(versionHeader(request)) : "");
    let draft = this.drafts.findLast((each) => each.group === group);
    if (!draft || draft.calls === limit!.calls || draft.bytes + bytes > limit!.bytes) {
      draft = { token: randomBytes(8).toString("hex"), model, group, calls: 0, bytes: SPARE_BYTES.batch };
      this.drafts.push(draft);
    }
    draft.calls++;
    draft.bytes += bytes;
    return draft;
  }

  /** Submits nothing, because the work that gathered the calls went wrong. */
  withhold(): void {
    this.withheld = true;
  }

  async submit(): Promise<void> {
    for (const { token, model } of this.drafts.splice(0)) {
      // At the cap or the call limit, what has been gathered is what the user allowed.
      const { stopped } = this.state;
      if (this.withheld || (stopped && !isUserLimit(stopped))) return;
      await (await this.remote(model.provider)).submit(token, model);
    }
  }

  /** Asks after every batch that is out, and stores the results of those that have ended. */
  async collect(cancel = false): Promise<BatchStatus[]> {
    this.ledger.dropDrafts();
    const statuses: BatchStatus[] = [];
    for (const record of [...this.ledger.records]) {
      statuses.push(await (await this.remote(record.provider)).follow(record, cancel));
    }
    return statuses;
  }

  waiting(): BatchStatus[] {
    return this.ledger.records.map((record) => statusOf(record));
  }

  private remote(provider: string): Promise<RemoteBatches> {
    if (!this.remotes.has(provider)) {
      this.remotes.set(provider, RemoteBatches.open(provider, this.clients, this.state, this.ledger));
    }
    return this.remotes.get(provider)!;
  }
}
