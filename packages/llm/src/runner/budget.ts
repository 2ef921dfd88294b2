import type { Request } from "@sondage/core";
import type { Recorder } from "../journal/recorder.ts";
import { type Model, type Models, unknownPrice } from "../models/model.ts";
import { costOf } from "../models/prices.ts";
import { mostTokens } from "../models/tokens.ts";
import type { Tally } from "../usage.ts";

/** Money set aside for one attempt. */
export interface Reservation {
  id: number;
  usd: number;
}

/** The most that a request can cost, whatever the provider's cache does; `null` if the price is unknown. */
export function mostCost(model: Model, request: Request, batch = false): number | null {
  const { input, output } = mostTokens(model, request);
  const { surplus } = model.lessons;
  const usage = { input_tokens: input + surplus.input, output_tokens: output + surplus.output };
  const plain = costOf(usage, model.tariff, model.provider, batch);
  const written = costOf({ ...usage, cache_write_tokens: usage.input_tokens }, model.tariff, model.provider, batch);
  return plain === null ? null : Math.max(plain, written!);
}

/** Calls made before a price was given are priced now, so that the cap counts them. */
function unpricedCost(total: Tally[], models: Models): number {
  let usd = 0;
  for (const sums of total.filter(({ unpriced, uncounted }) => unpriced > uncounted)) {
    const model = models.of(sums);
    if (!model.tariff) throw unknownPrice(model.name);
    const typical = model.tariff(sums.input_tokens / sums.calls);
    usd += Math.max(0, costOf(sums, () => typical, model.provider)! - sums.cost_usd);
  }
  return usd;
}

/** What a cap counts: every run on the journal, or the priced calls of this runner alone. */
export type Scope = "journal" | "runner";

/** Keeps spending under a cap, by setting aside each attempt's upper bound first. */
export class Budget {
  /** For attempts that may have been billed, but whose bill is unknown. It counts as spent. */
  unsettled: number;
  /** What the cap counts beyond the journal's own figures, or less than them. */
  private readonly offset: number = 0;
  private open = 0;
  private reserved = 0;
  private inBatches: number;
  private nextId: number;
  private readonly waiting: { model: Model; request: Request; resolve(reservation?: Reservation): void }[] = [];

  constructor(
    readonly cap: number,
    readonly scope: Scope,
    private readonly recorder: Recorder,
    models: Models,
  ) {
    const { store } = recorder.journal;
    [this.unsettled, this.nextId] = store.get<[number, number]>(
      "SELECT total(usd), coalesce(max(id), 0) + 1 FROM reservations",
    )!;
    [this.inBatches] = store.get<[number]>("SELECT total(usd) FROM batch_calls")!;
    this.offset = scope === "journal" ? unpricedCost(recorder.total, models) : -this.spent;
  }

  /** What is spent or promised, leaving out the attempts under way. */
  get spent(): number {
    return this.recorder.total.reduce(
      (sum, each) => sum + each.cost_usd,
      this.offset + this.unsettled + this.inBatches,
    );
  }

  /** Under a cap on the journal, a model with no price is refused before its first call. */
  bound(model: Model, request: Request): number {
    return mostCost(model, request) ?? 0;
  }

  /** Waits while attempts under way may yet give money back. `undefined` when the cap cannot cover this one. */
  reserve(model: Model, request: Request): Promise<Reservation | undefined> {
    return new Promise((resolve) => {
      this.waiting.push({ model, request, resolve });
      this.serve();
    });
  }

  private serve(): void {
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      const usd = this.bound(next.model, next.request);
      const covered = this.covers(usd);
      if (!covered && this.open > 0) return;
      this.waiting.shift();
      next.resolve(covered ? this.setAside(usd) : undefined);
    }
  }

  private covers(usd: number): boolean {
    return usd === 0 || this.spent + this.reserved + usd <= this.cap;
  }

  private setAside(usd: number): Reservation {
    const id = this.nextId++;
    this.open++;
    this.reserved += usd;
    this.write("INSERT INTO reservations VALUES (?, ?)", [id, usd]);
    return { id, usd };
  }

  private write(sql: string, values: number[]): void {
    this.recorder.queue(() => this.recorder.journal.store.run(sql, values));
  }

  /** Ends an attempt, after any cost has been charged. If the bill is not `known`, the whole bound stays spent. */
  settle({ id, usd }: Reservation, known: boolean): void {
    this.reserved = --this.open === 0 ? 0 : this.reserved - usd;
    if (known) this.write("DELETE FROM reservations WHERE id = ?", [id]);
    else this.unsettled += usd;
    this.serve();
  }

  /** Sets money aside for a call in a batch, if the cap can cover it. */
  promise(usd: number): boolean {
    if (!this.covers(usd)) return false;
    this.inBatches += usd;
    return true;
  }
}
