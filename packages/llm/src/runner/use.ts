import type { Key, Reply, Settings } from "@sondage/core";
import type { Setup } from "../journal/parts.ts";
import type { CallId } from "../journal/recorder.ts";

const SETTINGS = ["temperature", "top_p", "seed", "max_tokens", "reasoning_effort", "logprobs"] as const;

type Setting = keyof Settings | "logprobs";
/** `null`: it was not sent. */
type Value = string | number | null;

/** The replies from one model that a runner handed back, new or replayed: those that its results rest on. */
export interface ModelUse {
  provider: string;
  model: string;
  /** The ids that the provider said answered. */
  served_models: string[];
  calls: number;
  /** When the first and the last were stored, in ISO 8601. */
  first: string;
  last: string;
  /** Each value that was sent in a chat request. A setting that was never sent is absent. */
  settings: Partial<Record<Setting, Value[]>>;
  /** The call whose key sorts first. */
  sample: { key: Key; hash: string };
}

interface Seen extends Pick<ModelUse, "provider" | "model" | "calls"> {
  served: Set<string>;
  first: number;
  last: number;
  values: Set<Value>[];
  sample: CallId;
}

/** Tells what was really sent from what the study asked for, and from what earlier versions of it sent. */
export class Uses {
  private readonly byModel = new Map<string, Seen>();

  add(id: CallId, { provider, model, request }: Setup, reply: Reply, time = Date.now()): void {
    const name = `${provider}:${model}`;
    let seen = this.byModel.get(name);
    if (!seen) {
      const values = SETTINGS.map(() => new Set<Value>());
      seen = { provider, model, calls: 0, served: new Set(), first: time, last: time, values, sample: id };
      this.byModel.set(name, seen);
    }
    seen.calls++;
    seen.first = Math.min(seen.first, time);
    seen.last = Math.max(seen.last, time);
    if (id.key < seen.sample.key) seen.sample = id;
    if (reply.served_model) seen.served.add(reply.served_model);
    if (request.kind !== "chat") return;
    for (const [index, setting] of SETTINGS.entries()) seen.values[index]!.add(request[setting] ?? null);
  }

  list(): ModelUse[] {
    return [...this.byModel.keys()].sort().map((name) => {
      const { served, first, last, values, sample, ...rest } = this.byModel.get(name)!;
      const settings = SETTINGS.map((setting, index) => [setting, [...values[index]!].sort()] as const);
      return {
        ...rest,
        served_models: [...served].sort(),
        first: new Date(first).toISOString(),
        last: new Date(last).toISOString(),
        settings: Object.fromEntries(settings.filter(([, sent]) => sent.some((value) => value !== null))),
        sample: { key: JSON.parse(sample.key), hash: sample.hash },
      };
    });
  }
}
