import type { Response } from "@sondage/instruments";
import { z } from "zod";
import type { Answer, AskedQuestion, Panelist } from "./shapes.ts";

/** What an answer's shape depends on. */
export interface AskedItem extends AskedQuestion {
  structured: boolean;
  extracts: boolean;
}

/** A row that was not skipped, as one of a panelist's responses. */
export function answerOf(row: Response, { text, structured, extracts, follow_up }: AskedItem): Answer {
  const valid = row.status === "valid";
  const reason = row.error ?? "The run stopped before this question.";
  return {
    question: text,
    response: !valid ? `[error: ${reason}]` : structured ? row.value : row.response,
    ...(follow_up && { follow_up }),
    ...(structured && { structured, is_fallback: !valid }),
    ...(valid && extracts && { extraction: row.value ?? null, extraction_is_fallback: row.value === undefined }),
    ...(valid && extracts && row.value === undefined && { extraction_error: row.note }),
    ...(!valid && { error: true, status: row.status, response_text: row.response_text ?? undefined }),
    ...(row.finish_reason && { truncated: true }),
    item_id: row.item_id,
  };
}

const ANSWER_KEYS = ["answer", "choice", "selection", "value", "response", "rating", "sentiment", "primary_theme"];

const rankingSchema = z.object({ ranked: z.array(z.object({ name: z.string(), rank: z.number() })).min(2) });

/** From first to last, if the answer has the shape of the `ranking` schema. */
export function rankingIn(answer: unknown): { name: string; rank: number }[] | undefined {
  return "ranked" in Object(answer)
    ? rankingSchema.safeParse(answer).data?.ranked.sort((a, b) => a.rank - b.rank)
    : undefined;
}

/** The label under which an answer is counted. An object's reasons differ for everyone, and never make the label. */
export function categoryOf(answer: unknown): string {
  if (typeof answer !== "object" || answer === null) return String(answer).trim();
  const ranking = rankingIn(answer);
  if (ranking) return ranking.map(({ name }) => name.trim()).join(" > ");
  const fields = Object.entries(Array.isArray(answer) ? {} : answer).filter(
    ([key, value]) => typeof value !== "object" && !/^(reason(ing)?|explanation|rationale)$/.test(key),
  );
  const named = ANSWER_KEYS.flatMap((wanted) => fields.filter(([key]) => key === wanted));
  const [field] = [...named, ...fields.filter(([, value]) => typeof value === "string"), ...fields];
  return field ? categoryOf(field[1]) : JSON.stringify(answer);
}

/** The category of a panelist's valid answer to an item, if there is one. */
export function answerTo({ responses }: Panelist, item: string): string | undefined {
  const answer = responses.find(({ item_id }) => item_id === item);
  return answer && !answer.error ? categoryOf(answer.extraction ?? answer.response) : undefined;
}

/** Failures among the pairs of a panelist and a main question. */
export function failureStats(panelists: Panelist[]) {
  const pairs = panelists.flatMap(({ responses }) => responses.filter((answer) => !answer.follow_up));
  const errored_pairs = pairs.filter((answer) => answer.error).length;
  const errored = panelists.filter(({ responses }) => responses.some((answer) => answer.error && !answer.follow_up));
  return {
    total_pairs: pairs.length,
    errored_pairs,
    failure_rate: pairs.length > 0 ? errored_pairs / pairs.length : 0,
    failed_panelists: panelists.filter(({ error }) => error !== null).length,
    errored_personas: [...new Set(errored.map(({ persona }) => persona))],
  };
}
