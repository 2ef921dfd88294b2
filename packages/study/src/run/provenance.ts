import { type CatalogOptions, type Journal, listProviders, type StoredCall } from "@sondage/llm";
import { type Access, countsText, type HumanData, type MethodsFacts } from "@sondage/report";
import { version } from "../../package.json";
import type { Kind } from "../kind.ts";
import { pluginNames } from "../plugins.ts";
import { type Provenance, type Resolved, readDocument } from "./record.ts";
import type { SavedRun } from "./saved.ts";
import type { Summary } from "./summary.ts";

/** What to record before a run's first call. Once replies are stored, what was true when they were paid for stays. */
export async function provenanceOf(
  kind: Kind,
  study: Resolved,
  journal: Journal,
  options: CatalogOptions,
): Promise<Provenance> {
  const providers = await listProviders(options);
  const access = providers.map(({ provider, local, custom_url }): [string, Access] => [
    provider,
    local ? "local" : custom_url ? "custom" : "hosted",
  ]);
  const paid = new Set(journal.usage().by_model.map(({ provider }) => provider));
  const earlier = paid.size > 0 ? readDocument(journal, "provenance") : undefined;
  const settled = Object.entries(earlier?.access ?? {}).filter(([provider]) => paid.has(provider));
  return {
    version: earlier?.version ?? version,
    access: Object.fromEntries([...access, ...settled]),
    plugins: [...new Set([...(earlier?.plugins ?? []), ...pluginNames()])],
    human_data: humanData(kind, study, earlier),
  };
}

/** What a study holds of real people, and what any version of it has put into prompts, which the journal keeps. */
export function humanData(kind: Kind, study: Resolved, recorded: Provenance | undefined): HumanData[] {
  const all = [...(recorded?.human_data ?? []).filter(({ sent }) => sent), ...kind.disclose(study.plan).human_data];
  return [...new Map(all.map((each) => [each.description, each])).values()];
}

/** One of the calls that the results rest on. */
export function sampleCall({ ending, journal, study }: SavedRun): StoredCall | undefined {
  const chats = ending.used.filter((use) => use.settings.max_tokens);
  const { sample } = chats.find(({ model }) => study.model.endsWith(model)) ?? chats[0] ?? ending.used[0] ?? {};
  return sample && [...journal.calls(sample.key)].find(({ hash }) => hash === sample.hash);
}

/** All that the methods statement says of a run. */
export function methodsFacts(run: SavedRun, summary: Summary): MethodsFacts {
  const { kind, study, pins, ending, journal } = run;
  const used = ending.used.reduce((sum, { calls }) => sum + calls, 0);
  return {
    ...kind.disclose(study.plan),
    ...readDocument(journal, "provenance")!,
    seed: study.seed,
    used: ending.used,
    answers: countsText(summary.counts),
    unused: Math.max(0, summary.usage.calls - used),
    prompts: pins.prompts,
    sample: sampleCall(run)?.request,
  };
}
