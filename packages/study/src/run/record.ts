import { InputError } from "@sondage/core";
import type { Journal, RunSummary } from "@sondage/llm";
import type { MethodsFacts } from "@sondage/report";
import type { CommonSpec, Prompts, Question } from "../kind.ts";

/** Written before the first call. These make a folder one run, however the study is edited. */
export interface Pins {
  kind: string;
  title: string;
  seed: number;
  /** As `provider:id`. */
  models: string[];
  prompts: Prompts;
  started_at: string;
}

/** A study with every file read: all that running it again takes. */
export interface Resolved {
  kind: string;
  title: string;
  seed: number;
  /** For calls that name no model, as the study wrote it. */
  model: string;
  spec: CommonSpec;
  plan: unknown;
  /** The rounds that were added to the saved run. `plan` includes them. */
  extensions?: (readonly Question[])[];
}

/** How the latest run ended. It is stored together with its rows and the study that gave them. */
export interface Ending extends Pick<RunSummary, "simulated" | "stopped" | "batches" | "used"> {
  /** Calls that failed or were parked. */
  unanswered: number;
  warnings: string[];
  ended_at: string;
}

/** What a methods statement needs that the study does not say. */
export type Provenance = Pick<MethodsFacts, "version" | "access" | "plugins" | "human_data">;

/** The journal's documents, by name. */
interface Documents {
  pins: Pins;
  provenance: Provenance;
  study: Resolved;
  ending: Ending;
  kept: Record<string, unknown>;
}

export function readDocument<Name extends keyof Documents>(journal: Journal, name: Name): Documents[Name] | undefined {
  return journal.read(name);
}

export function writeDocuments(journal: Journal, documents: Partial<Documents>): void {
  journal.transaction(() => {
    for (const [name, value] of Object.entries(documents)) journal.write(name, value);
  });
}

/** The pins to run under. Until a reply has been stored nothing is at stake, so a mistyped model can be mended. */
export function pinsFor(journal: Journal, wanted: Pins, folder: string): Pins {
  const pinned = readDocument(journal, "pins");
  const waiting = readDocument(journal, "ending")?.batches.length ?? 0;
  if (!pinned || journal.usage().calls + waiting === 0) return wanted;
  const identity = ({ kind, seed, models }: Pins) => ({ kind, seed, model: models.toSorted().join(", ") });
  const [was, now] = [identity(pinned), identity(wanted)];
  const changed = (["kind", "model", "seed"] as const).find((key) => was[key] !== now[key]);
  if (changed) {
    throw new InputError(
      `${folder} holds a run with ${changed} ${was[changed]}, and this one has ${now[changed]}. ` +
        `Another ${changed} belongs in another folder: name one with --out.`,
    );
  }
  const prompts = Object.entries(wanted.prompts).map(([name, current]) => [
    name,
    { ...current, ...pinned.prompts[name] },
  ]);
  return { ...pinned, title: wanted.title, prompts: Object.fromEntries(prompts) };
}
