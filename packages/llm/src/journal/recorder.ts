import type { Reply } from "@sondage/core";
import { digest } from "../digest.ts";
import { type Tally, tally } from "../usage.ts";
import { type Journal, USAGE_DOCUMENT } from "./journal.ts";
import type { Sent, Setup } from "./parts.ts";

/** What a reply is stored under: its key as JSON, and the hash of the model and the request. */
export interface CallId {
  key: string;
  hash: string;
}

export const jobId = ({ key, hash }: CallId): string => digest(key + hash);

/** The runner's writes to the journal. Those made in one turn of the event loop are committed together. */
export class Recorder {
  /** What this invocation paid for. */
  readonly paid: Tally[] = [];
  /** What the journal has paid for in all. */
  readonly total: Tally[];
  private writes: (() => void)[] = [];
  private charged = false;
  private commit: Promise<void> | undefined;

  constructor(readonly journal: Journal) {
    this.total = journal.read<Tally[]>(USAGE_DOCUMENT) ?? [];
  }

  find({ key, hash }: CallId): { reply: Reply; setup: Setup; time: number } | undefined {
    const sql = "SELECT reply, setup, time FROM calls WHERE key = ? AND hash = ?";
    const found = this.journal.store.get<[string, number, number]>(sql, [key, hash]);
    return found && { reply: JSON.parse(found[0]), setup: this.journal.parts.setup(found[1]), time: found[2] };
  }

  /** Counts a reply as paid for, whether or not it is kept. */
  charge(reply: Reply): void {
    tally(this.paid, reply);
    tally(this.total, reply);
    this.charged = true;
  }

  keep({ key, hash }: CallId, sent: Sent, reply: Reply): void {
    const sql = "INSERT OR IGNORE INTO calls (key, hash, setup, messages, reply, time) VALUES (?, ?, ?, ?, ?, ?)";
    this.queue(() => {
      this.journal.store.run(sql, [key, hash, ...this.journal.parts.pack(sent), JSON.stringify(reply), Date.now()]);
    });
  }

  queue(write: () => void): void {
    this.writes.push(write);
  }

  /** Resolves once all that is queued is in the file. */
  saved(): Promise<void> {
    this.commit ??= new Promise((resolve) => setImmediate(resolve)).then(() => {
      this.commit = undefined;
      this.flush();
    });
    return this.commit;
  }

  /** Commits now. Writes that fail stay queued, so that a later commit can still save what was paid for. */
  flush(): void {
    if (this.writes.length === 0 && !this.charged) return;
    this.journal.transaction(() => {
      for (const write of this.writes) write();
      if (this.charged) this.journal.write(USAGE_DOCUMENT, this.total);
    });
    this.writes = [];
    this.charged = false;
  }
}
