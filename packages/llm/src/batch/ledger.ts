import type { Sent } from "../journal/parts.ts";
import { type CallId, jobId, type Recorder } from "../journal/recorder.ts";
import type { Price } from "../models/prices.ts";
import type { Target } from "../models/resolve.ts";
import type { BatchStatus } from "../runner/summary.ts";
import type { ChatJob, Clues } from "./api.ts";

/** A batch that may have reached its provider. It is journalled before it is created. */
export interface BatchRecord extends Target, Clues {
  /** Our own name for it, which starts the id of each of its calls. */
  token: string;
  /** `null` until the provider has confirmed it. */
  id: string | null;
  status: string;
  finished: number;
  /** How many of its replies are stored. */
  answered: number;
  /** The user's own price, for whoever fetches the results. */
  price?: Price;
}

export interface BatchedCall {
  id: CallId;
  sent: Sent;
  job: ChatJob;
}

const RECORDS = "llm:batches";
const COLUMNS = "id, key, hash, setup, messages, cache_messages";
type Row = [string, string, string, number, string, number];

export function statusOf(record: BatchRecord, ended = false): BatchStatus {
  const { id, provider, model, calls, finished, status, submitted_at } = record;
  return { id, provider, model, calls, finished, status, ended, submitted_at };
}

/** The journal's account of batches, and of the calls that wait in them. */
export class Ledger {
  readonly records: BatchRecord[];

  constructor(private readonly recorder: Recorder) {
    this.records = recorder.journal.read<BatchRecord[]>(RECORDS) ?? [];
  }

  /** The token of the batch that holds a call. */
  holder(id: CallId): string | undefined {
    return this.recorder.journal.store.get<[string]>("SELECT batch FROM batch_calls WHERE id = ?", [jobId(id)])?.[0];
  }

  hold(token: string, id: CallId, sent: Sent, cached: number, usd: number): void {
    const { store, parts } = this.recorder.journal;
    const sql = `INSERT INTO batch_calls (${COLUMNS}, batch, usd) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    this.recorder.queue(() => store.run(sql, [jobId(id), id.key, id.hash, ...parts.pack(sent), cached, token, usd]));
  }

  jobs(token: string): ChatJob[] {
    const sql = `SELECT ${COLUMNS} FROM batch_calls WHERE batch = ? ORDER BY rowid`;
    return this.recorder.journal.store.all<Row>(sql, [token]).map((row) => this.callOf(token, row).job);
  }

  /** The call that a line of results answers, unless it has been dealt with already. */
  find(token: string, lineId: string): BatchedCall | undefined {
    const sql = `SELECT ${COLUMNS} FROM batch_calls WHERE id = ? AND batch = ?`;
    const row = this.recorder.journal.store.get<Row>(sql, [lineId.slice(token.length), token]);
    return row && this.callOf(token, row);
  }

  private callOf(token: string, [id, key, hash, setup, messages, cache_messages]: Row): BatchedCall {
    const sent = this.recorder.journal.parts.unpack(setup, messages);
    const { provider, model, request } = sent;
    return { id: { key, hash }, sent, job: { id: token + id, provider, model, request, cache_messages } as ChatJob };
  }

  /** Takes a call out of its batch. If its bill is not `known`, what was set aside for it stays spent. */
  settle(id: CallId, known: boolean): void {
    this.release("id = ?", jobId(id), known);
  }

  /** Forgets a batch, so that its unanswered calls can be asked again. */
  drop(token: string, known = true): void {
    this.release("batch = ?", token, known);
    const index = this.records.findIndex((record) => record.token === token);
    if (index >= 0) this.records.splice(index, 1);
    this.save();
  }

  /** Forgets calls that were gathered by a run that ended before it submitted them. */
  dropDrafts(): void {
    const tokens = this.recorder.journal.store.all<[string]>("SELECT DISTINCT batch FROM batch_calls");
    for (const [token] of tokens) if (!this.records.some((record) => record.token === token)) this.drop(token);
  }

  /** Commits the records, with all else that is queued. */
  save(): void {
    this.recorder.queue(() => this.recorder.journal.write(RECORDS, this.records));
    this.recorder.flush();
  }

  private release(where: string, value: string, known: boolean): void {
    const { store } = this.recorder.journal;
    this.recorder.queue(() => {
      if (!known) store.run(`INSERT INTO reservations (usd) SELECT usd FROM batch_calls WHERE ${where}`, [value]);
      store.run(`DELETE FROM batch_calls WHERE ${where}`, [value]);
    });
  }
}
