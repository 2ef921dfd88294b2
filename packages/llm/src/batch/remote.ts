import { isInputError } from "@sondage/core";
import type { Endpoint } from "../models/endpoint.ts";
import type { Model } from "../models/model.ts";
import { appraise } from "../runner/appraise.ts";
import type { RunState } from "../runner/state.ts";
import { stopFor } from "../runner/stops.ts";
import type { BatchStatus } from "../runner/summary.ts";
import type { Clients } from "../wire/clients.ts";
import { rejection } from "../wire/faults.ts";
import { faultOf, readResponse } from "../wire/responses.ts";
import type { Delivery, Fault } from "../wire/transport.ts";
import { anthropicBatches } from "./anthropic.ts";
import type { BatchApi, Remote } from "./api.ts";
import { type BatchedCall, type BatchRecord, type Ledger, statusOf } from "./ledger.ts";
import { openaiBatches } from "./openai.ts";

const COMMIT_EVERY = 2000;

/** One provider's batches: creating them, following them and storing their results. */
export class RemoteBatches {
  private constructor(
    readonly api: BatchApi,
    private readonly endpoint: Endpoint,
    private readonly state: RunState,
    private readonly ledger: Ledger,
  ) {}

  static async open(provider: string, clients: Clients, state: RunState, ledger: Ledger): Promise<RemoteBatches> {
    const client = await clients.of(provider);
    const api = "openai" in client ? openaiBatches(client.openai, client.endpoint) : anthropicBatches(client.anthropic);
    return new RemoteBatches(api, client.endpoint, state, ledger);
  }

  /** Creates a batch, once. If the answer is lost, the record stays unconfirmed, and the next run looks for it. */
  async submit(token: string, model: Model): Promise<void> {
    const jobs = this.ledger.jobs(token);
    let record: BatchRecord | undefined;
    try {
      const { file_id, create } = await this.api.stage(jobs);
      const clues = { file_id, calls: jobs.length, submitted_at: new Date().toISOString() };
      const price = model.priceGiven ? model.tariff!(0) : undefined;
      const target = { provider: model.provider, model: model.model };
      record = { token, ...target, ...clues, id: null, status: "unconfirmed", finished: 0, answered: 0, price };
      this.ledger.records.push(record);
      this.state.models.pin(model);
      this.ledger.save();
      this.state.recorder.journal.store.sync();
      const { id, status } = await create();
      Object.assign(record, { id, status });
      this.ledger.save();
    } catch (error) {
      const fault = this.faultOf(error);
      const uncertain = record && (fault.maybe_billed || fault.kind === "server" || fault.kind === "overloaded");
      if (uncertain) return this.warn(model, `may not have been received (${fault.message}). The next run finds out`);
      this.ledger.drop(token);
      this.state.halt(stopFor(model, fault, true)!);
    }
  }

  /** Brings a record up to date, and stores the results of a batch that has ended. */
  async follow(record: BatchRecord, cancel: boolean): Promise<BatchStatus> {
    const listed = this.state.models.of(record);
    const { price } = record;
    const model = price && !listed.priceGiven ? { ...listed, tariff: () => price, priceGiven: true } : listed;
    try {
      let remote = record.id === null ? await this.locate(record) : await this.api.retrieve(record.id);
      if (remote === "absent") {
        this.ledger.drop(record.token);
        return statusOf({ ...record, status: "never received" }, true);
      }
      if (remote === "uncertain") return statusOf(record);
      if (cancel && !remote.ended && !remote.status.startsWith("cancel")) remote = await this.api.cancel(remote.id);
      Object.assign(record, { id: remote.id, status: remote.status, finished: remote.finished });
      this.ledger.save();
      if (remote.ended) await this.fetch(record, remote, model);
      return statusOf(record, remote.ended);
    } catch (error) {
      const fault = this.faultOf(error);
      this.ledger.save();
      const gone = (error as { status?: number }).status === 404;
      if (gone && cancel) {
        this.ledger.drop(record.token, false);
        return statusOf({ ...record, status: "forgotten" }, true);
      }
      const remedy = gone ? `Use the key that submitted it, or give it up with "sondage batch cancel"` : "Try again";
      this.warn(model, `could not be checked (${fault.message}). ${remedy}`);
      return statusOf(record);
    }
  }

  /** Looks for a batch whose creation was never confirmed. Without a file to go by, only its results can tell. */
  private async locate(record: BatchRecord): Promise<Remote | "absent" | "uncertain"> {
    let found: "absent" | "uncertain" = "absent";
    for await (const remote of this.api.candidates(record)) {
      if (record.file_id) return remote;
      if (this.ledger.records.some(({ id }) => id === remote.id)) continue;
      if (!remote.ended) found = "uncertain";
      else if (await this.holdsOurs(remote, record.token)) return remote;
    }
    return found;
  }

  private async holdsOurs(remote: Remote, token: string): Promise<boolean> {
    for await (const { id } of this.api.results(remote)) return id.startsWith(token);
    return false;
  }

  private async fetch(record: BatchRecord, remote: Remote, model: Model): Promise<void> {
    const seen = new Set<string>();
    const refused: [BatchedCall, Fault][] = [];
    let fault: Fault | undefined = remote.error ? { kind: "request", message: remote.error } : undefined;
    const take = ({ id, sent }: BatchedCall, delivery: Delivery): void => {
      const verdict = appraise(model, sent, delivery, { batch: true });
      this.state.record(id, model, verdict);
      this.ledger.settle(id, verdict.charged?.cost_usd !== null);
      if (verdict.final) record.answered++;
      fault = verdict.fault ?? fault;
    };
    for await (const { id, response } of this.api.results(remote)) {
      const call = response && !seen.has(id) && this.ledger.find(record.token, id);
      if (!call) continue;
      const delivery = readResponse(this.endpoint, call.job, response.status, response.body);
      if ("fault" in delivery && delivery.fault.kind === "request") refused.push([call, delivery.fault]);
      else take(call, delivery);
      if (seen.add(id).size % COMMIT_EVERY === 0) this.ledger.save();
    }
    // As in a live run, a refusal is about its own call only if the model answered others.
    const proven = record.answered > 0;
    for (const [call, each] of refused) take(call, proven ? rejection(each.message) : { fault: each });
    this.ledger.drop(record.token);
    if (record.answered < record.calls) {
      const why = fault?.message ?? remote.status;
      this.warn(
        model,
        `ended with ${record.answered} of ${record.calls} calls answered (${why}). The rest are asked again`,
      );
    }
    // Submitting the same again at once would hide a fault that the user must mend.
    const stop = fault && stopFor(model, fault, !proven && fault.kind === "request");
    if (stop) this.state.halt(stop);
  }

  private faultOf(error: unknown): Fault {
    // The journal's own errors are not the provider's.
    if (isInputError(error)) throw error;
    return faultOf(error, this.endpoint);
  }

  private warn(model: Model, what: string): void {
    this.state.warnings.add(model.name, { code: "batch", message: `A batch for ${model.name} ${what}.` }, { calls: 0 });
  }
}
