/** Something that differs between what was asked for and what a model was sent or did. */
export interface Note {
  code: "setting_dropped" | "setting_changed" | "setting_ignored" | "model_rerouted";
  setting?: string;
  message: string;
}

export interface RunWarning {
  code: Note["code"] | "calls_failed" | "cost_unknown" | "batch";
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
  private readonly byMessage = new Map<string, RunWarning>();

  add(model: string, warning: Omit<RunWarning, "model" | "calls">, calls = 1): void {
    const known = this.byMessage.get(warning.message);
    if (known) known.calls += calls;
    else this.byMessage.set(warning.message, { ...warning, model, calls });
  }

  list(): RunWarning[] {
    return [...this.byMessage.keys()].sort().map((message) => ({ ...this.byMessage.get(message)! }));
  }
}
