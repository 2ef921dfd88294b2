import {
  askUsable,
  type ChatCall,
  checked,
  counted,
  fill,
  type Hint,
  normalDraw,
  parkedStatus,
  type Runner,
  randomFor,
  range,
  settleAll,
  shuffled,
  textSchema,
} from "@sondage/core";
import { z } from "zod";
import { modelsSchema } from "./generate.ts";
import { isLabelledText, type LabelledText, type MaterialSet } from "./material.ts";
import { type MaterialsPrompts, materialsPrompts, type RunOptions } from "./prompts.ts";
import type { Rating, RatingSet } from "./rating.ts";
import { parseRatings, questionKeys } from "./rating-reply.ts";
import { rubricShape, type Scale } from "./rubric.ts";

export const ratersSchema = z.strictObject({
  n: z
    .int()
    .min(0)
    .max(1000)
    .optional()
    .describe("Raters on each model: by default 3, or one per persona. 0 for none."),
  personas: z.array(textSchema).max(1000).default([]).describe("Who the raters are, used in turn."),
  models: modelsSchema.optional().describe("The models that rate. By default, the study's."),
});

const ratingTaskSchema = z.strictObject({ ...rubricShape, raters: ratersSchema.prefault({}) });

export type RatingTask = z.input<typeof ratingTaskSchema>;

export interface RateOptions extends RunOptions {
  /** Ratings of another round are asked afresh. */
  round?: string;
  /** For the demo model only: whether a text is meant to be high on a dimension. It is never sent. */
  intended?: (text: LabelledText, dimension: string) => boolean;
}

interface Rater {
  name: string;
  position: number;
  model: string | undefined;
  persona: string | undefined;
  /** In the order in which this rater is asked about them. */
  dimensions: [name: string, question: string][];
}

export function ratersPerModel({ n, personas }: z.output<typeof ratersSchema>): number {
  return n ?? (personas.length || 3);
}

/**
 * Tier 2: each rater rates each text in a request of its own. That holds the text and the questions, and no label, id,
 * generation prompt or other text. Even the dimensions go by number, as their names often echo a condition.
 */
export async function rateMaterials(
  set: MaterialSet,
  task: RatingTask,
  runner: Runner,
  options: RateOptions,
): Promise<RatingSet> {
  const { dimensions, scale, raters: panel } = checked(ratingTaskSchema, task, "The rating task");
  const prompts = { ...materialsPrompts, ...options.prompts };
  const { seed, round = "first" } = options;
  const perModel = ratersPerModel(panel);
  const raters = (panel.models ?? [undefined]).flatMap((model, m) =>
    range(perModel).map(
      (position): Rater => ({
        name: `synthetic_${m * perModel + position + 1}`,
        position,
        model,
        persona: panel.personas[position % panel.personas.length],
        dimensions: shuffled(Object.entries(dimensions), randomFor([seed, "questions", position])),
      }),
    ),
  );
  const texts = set.materials.filter(isLabelledText);
  const jobs = raters.flatMap((rater) =>
    shuffled(texts.entries(), randomFor([seed, "texts", round, rater.name])).map(([index, text]) => ({
      rater,
      index,
      text,
    })),
  );

  const settled = await settleAll(runner, jobs, ({ rater, text }) => {
    const call: ChatCall = {
      key: [seed, "rate", round, rater.model ?? "", rater.position, text.material_id],
      model: rater.model,
      request: requestFor(text.text, rater, scale, prompts),
      hint: hintFor(text, rater, scale, options),
    };
    return askUsable(runner, call, (reply) => parseRatings(reply, rater.dimensions.length, scale));
  });
  const ratings = settled
    .sort((a, b) => a.input.index - b.input.index)
    .flatMap((each) => {
      const { rater, text } = each.input;
      const outcome = each.parked ? undefined : each.value;
      const asked = rater.dimensions.map(([name]) => name);
      return Object.keys(dimensions).map(
        (dimension): Rating => ({
          material_id: text.material_id,
          levels: text.levels,
          rater: rater.name,
          dimension,
          rating: outcome?.status === "valid" ? outcome.value[asked.indexOf(dimension)]! : null,
          rater_model: rater.model ?? runner.describe().model,
          persona: rater.persona,
          status: each.parked ? parkedStatus(each.parked) : each.value.status,
          response_text: outcome?.reply.text ?? null,
        }),
      );
    });
  const skipped = set.materials.length - texts.length;
  const warnings =
    skipped > 0 && raters.length > 0
      ? [`Not rated, for want of a text or a condition: ${counted(skipped, "row")}.`]
      : [];
  return { factors: set.factors, scale, ratings, warnings };
}

function requestFor(text: string, rater: Rater, [low, high]: Scale, prompts: MaterialsPrompts): ChatCall["request"] {
  const keys = questionKeys(rater.dimensions.length);
  const values: Record<string, string | number | undefined> = {
    text,
    low,
    high,
    questions: rater.dimensions.map(([, question], i) => `${keys[i]}: ${question}`).join("\n"),
    form: `{${keys.map((key) => `"${key}": <number>`).join(", ")}}`,
    rater: prompts.rater,
    persona: rater.persona,
  };
  const filled = (template: string): string => fill(template, (name) => values[name]);
  const point =
    high - low <= 100 ? { type: "integer", enum: range(high - low + 1).map((i) => low + i) } : { type: "integer" };
  return {
    kind: "chat",
    messages: [
      { role: "system", content: filled(rater.persona ? prompts.raterPersona : prompts.rater) },
      { role: "user", content: filled(prompts.rate) },
    ],
    schema: {
      type: "object",
      properties: Object.fromEntries(keys.map((key) => [key, point])),
      required: keys,
      additionalProperties: false,
    },
    max_tokens: 40 + 12 * keys.length,
  };
}

function hintFor(text: LabelledText, rater: Rater, [low, high]: Scale, options: RateOptions): Hint {
  const reply: Hint["reply"] = ({ random }) => {
    const steady = (...ids: string[]): number => normalDraw(randomFor([options.seed, "simulated", ...ids]));
    const answers = rater.dimensions.map(([dimension], i) => {
      const noise = 0.05 * steady(dimension, text.text) + 0.03 * steady(rater.name) + 0.06 * normalDraw(random);
      const place = (options.intended?.(text, dimension) ? 0.82 : 0.28) + noise;
      return [`q${i + 1}`, low + Math.round((high - low) * Math.min(1, Math.max(0, place)))];
    });
    return JSON.stringify(Object.fromEntries(answers));
  };
  return { reply };
}
