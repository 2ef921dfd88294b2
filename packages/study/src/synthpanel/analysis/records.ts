import { checked, fold, groupBy, InputError } from "@sondage/core";
import { z } from "zod";
import { categoryOf } from "../view/answers.ts";

const answerSchema = z.object({
  question: z.string(),
  response: z.unknown().optional(),
  extraction: z.unknown().optional(),
  error: z.unknown().optional(),
  is_fallback: z.boolean().optional(),
  extraction_is_fallback: z.boolean().optional(),
  skipped_by_condition: z.unknown().optional(),
  item_id: z.string().optional(),
});

const panelistsSchema = z.array(
  z.object({
    persona: z.string(),
    responses: z.array(answerSchema),
    model: z.string().nullish(),
    persona_id: z.string().optional(),
    variant_of: z.string().optional(),
  }),
);

/** A stored result, or any JSON that `panel run` prints, from Sondage or from synthpanel. */
const resultSchema = z.object({
  model: z.string().optional(),
  simulated: z.boolean().default(false),
  results: panelistsSchema.optional(),
  rounds: z.array(z.object({ results: panelistsSchema.optional() })).optional(),
  per_model_results: z.record(z.string(), panelistsSchema).optional(),
  blend: z.object({ weights: z.record(z.string(), z.number()) }).optional(),
  questions: z
    .array(
      z.object({
        id: z.string().optional(),
        options: z.array(z.string()).optional(),
        multiple: z.boolean().optional(),
      }),
    )
    .catch([]),
});

type Result = z.infer<typeof resultSchema>;
type Panelists = z.infer<typeof panelistsSchema>;

/** One valid answer. */
export interface AnswerRecord {
  /** The same on every model. */
  persona: string;
  name: string;
  /** The independent unit, which a persona shares with its variants. */
  unit: string;
  model: string;
  value: unknown;
  /** As it was first spelt. */
  category: string;
}

export interface QuestionRecords {
  text: string;
  /** As declared, where the result says. */
  options: string[] | undefined;
  /** An answer may name several options. */
  multiple: boolean;
  answers: AnswerRecord[];
}

/** Lists in each of which a persona stands once for each model. */
function listsIn({ rounds = [], results, per_model_results }: Result): Panelists[] {
  if (per_model_results) {
    return [Object.entries(per_model_results).flatMap(([model, list]) => list.map((each) => ({ ...each, model })))];
  }
  const byRound = rounds.flatMap((round) => (round.results ? [round.results] : []));
  return byRound.length > 0 ? byRound : results ? [results] : [];
}

/** Numbers the repeats of a key, to tell apart what has no id. */
function counter(): (key: string) => number {
  const seen = new Map<string, number>();
  return (key) => seen.set(key, (seen.get(key) ?? 0) + 1).get(key)!;
}

function* entriesIn(panelists: Panelists, round: number, result: Result) {
  const namesake = counter();
  for (const { persona: name, persona_id, variant_of, responses, ...panelist } of panelists) {
    const model = panelist.model ?? result.model ?? "unknown";
    const persona = persona_id ?? `${name} ${namesake(`${model} ${name}`)}`;
    const repeat = counter();
    for (const answer of responses) {
      const { question, response, extraction, error, is_fallback, skipped_by_condition } = answer;
      const item = answer.item_id ?? `${round} ${question} ${repeat(question)}`;
      const usable = !error && !is_fallback && !answer.extraction_is_fallback && !skipped_by_condition;
      const value = usable ? (extraction ?? response ?? null) : null;
      yield { item, question, persona, name, unit: variant_of ?? persona, model, value };
    }
  }
}

/** `Yes.` and `yes` are one answer. */
const spelling = (category: string): string => fold(category).replace(/[.!]$/, "");

/** The valid answers by question. They are aligned by what was asked, never by position. */
export function recordsIn(stored: unknown, source: string) {
  const result = checked(resultSchema, stored, source);
  const entries = listsIn(result).flatMap((list, round) => [...entriesIn(list, round, result)]);
  if (entries.length === 0) throw new InputError(`${source} holds no answers. Name a result that "panel run" gave.`);
  const declared = result.questions.map(({ id }) => id);
  const byItem = [...groupBy(entries, ({ item }) => item)].sort(
    ([a], [b]) => declared.indexOf(a) - declared.indexOf(b),
  );

  const questions = byItem.map(([item, own]): QuestionRecords => {
    const { options, multiple = false } = result.questions[declared.indexOf(item)] ?? {};
    const spelt = new Map<string, string>();
    const answers = own
      .filter(({ value }) => value !== null)
      .map((entry) => {
        const given = categoryOf(entry.value);
        if (!spelt.has(spelling(given))) spelt.set(spelling(given), given);
        return { ...entry, category: options ? given : spelt.get(spelling(given))! };
      });
    return { text: own[0]!.question, options, multiple, answers };
  });
  const models = [...new Set(entries.map(({ model }) => model))];
  const personas = new Set(entries.map(({ persona }) => persona)).size;
  return { questions, models, personas, weights: result.blend?.weights, simulated: result.simulated };
}
