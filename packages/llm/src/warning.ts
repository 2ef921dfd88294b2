/** Something that differs between what was asked for and what a model was sent or did. */
export interface Note {
  code: "setting_dropped" | "setting_changed" | "setting_ignored" | "model_rerouted";
  setting?: string;
  message: string;
}

export interface RunWarning {
  code: Note["code"] | "calls_failed" | "calls_rejected" | "cost_unknown" | "batch";
  /** `provider:id` */
  model: string;
  setting?: string;
  /** A whole sentence that names the model. */
  message: string;
  /** How many calls it concerns, replayed ones included. */
  calls: number;
}

/** Counts each distinct warning. */
export class Warnings {
  private readonly byId = new Map<string, RunWarning>();

  /** Warnings with one `id` count as one, under the first's message. */
  add(model: string, warning: Omit<RunWarning, "model" | "calls">, { id = warning.message, calls = 1 } = {}): void {
    const known = this.byId.get(id);
    if (known) known.calls += calls;
    else this.byId.set(id, { ...warning, model, calls });
  }

  list(): RunWarning[] {
    return [...this.byId.keys()].sort().map((id) => ({ ...this.byId.get(id)! }));
  }
}
