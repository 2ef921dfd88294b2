import { InputError, suggest } from "@sondage/core";
import type { Kind } from "../kind.ts";

export const DEFAULT_KIND = "survey";

/** Loaded on first use, so that a survey does not wait for the other kinds' libraries. */
const kinds = new Map<string, () => Promise<Kind>>([
  ["survey", async () => (await import("./survey/kind.ts")).surveyKind],
  ["conjoint", async () => (await import("./conjoint/kind.ts")).conjointKind],
  ["maxdiff", async () => (await import("./conjoint/maxdiff-kind.ts")).maxDiffKind],
  ["materials", async () => (await import("./materials/kind.ts")).materialsKind],
  ["coding", async () => (await import("./coding/kind.ts")).codingKind],
  ["focus-group", async () => (await import("./focus-group/kind.ts")).focusGroupKind],
  ["transcript", async () => (await import("./focus-group/transcript-kind.ts")).transcriptKind],
]);

export const kindNames = [...kinds.keys()];

export function loadKind(name: string): Promise<Kind> {
  const load = kinds.get(name);
  if (!load) throw new InputError(`"${name}" is not a kind of study. ${suggest(name, kindNames)}`, { path: ["kind"] });
  return load();
}
