import { InputError } from "@sondage/core";
import type { CallId } from "../journal/recorder.ts";
import type { Model } from "../models/model.ts";
import type { Pending } from "../runner/live.ts";
import type { RunState } from "../runner/state.ts";
import type { BatchStatus } from "../runner/summary.ts";
import type { Clients } from "../wire/clients.ts";

export class Batches {
  constructor(
    readonly state: RunState,
    readonly clients: Clients,
  ) {}

  check(model: Model): never {
    throw new InputError(`Batches are not available for ${model.name}. Run without --batch.`);
  }

  async add({ model }: Pending): Promise<never> {
    this.check(model);
  }

  parkIfWaiting(_id: CallId): void {}
  withhold(): void {}
  async collect(): Promise<void> {}
  async submit(): Promise<void> {}
  waiting(): BatchStatus[] {
    return [];
  }
}
