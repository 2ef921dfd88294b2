import type { Quotation } from "../quotations.ts";
import { authorOf } from "../source-text.ts";
import type { Job } from "./step.ts";
import type { Theme } from "./types.ts";

const QUOTATIONS_PER_THEME = 3;

export function countPeople(job: Job, textIds: Iterable<string>): number {
  return new Set(Array.from(textIds, (id) => authorOf(job.texts.get(id)!))).size;
}

/** A theme with its count, and quotations from different people. Whoever is quoted for a theme has voiced it. */
export function countedTheme(
  job: Job,
  { name, description }: Pick<Theme, "name" | "description">,
  textIds: string[],
  quotations: Quotation[],
): Theme {
  const text_ids = [...new Set([...textIds, ...quotations.map((quotation) => quotation.text_id)])];
  const firsts = quotations.filter(
    (quotation, index) => quotations.findIndex((other) => other.persona_id === quotation.persona_id) === index,
  );
  const personas = text_ids.length === 0 ? null : countPeople(job, text_ids);
  return { name, description, personas, text_ids, quotations: firsts.slice(0, QUOTATIONS_PER_THEME) };
}

/** The most widely voiced themes, in that order. */
export function leading(job: Job, themes: Theme[]): Theme[] {
  return themes.toSorted((a, b) => (b.personas ?? 0) - (a.personas ?? 0)).slice(0, job.options.maxThemes);
}
