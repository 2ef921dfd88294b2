import { askUsable, type Key, needAll, type Runner, type Wording } from "@sondage/core";
import type { CodingPrompts } from "../prompts.ts";
import type { SourceText } from "../source-text.ts";
import { type Draft, draftSchema, parseDraft } from "./reply.ts";
import type { Failure, Part, SynthesisOptions } from "./types.ts";

/** What the steps of one synthesis share. */
export interface Job {
  runner: Runner;
  options: SynthesisOptions & Required<Pick<SynthesisOptions, "tags" | "maxThemes">>;
  say: Wording<CodingPrompts>;
  texts: Map<string, SourceText>;
  system: string;
  /** The keys that both steps ask for, in words. */
  fields: string;
  replyTokens: number;
}

/** One way of turning several things into a part: reading texts, or merging parts. */
export interface Step<T> {
  name: "read" | "merge";
  prompt(batch: T[]): string;
  textIds(batch: T[]): string[];
  /** Checks the model's references against the batch. */
  resolve(draft: Draft, batch: T[]): Part;
  /** Smaller batches to try after a rejection; none if it is as small as it can be. */
  split(batch: T[]): T[][];
  demo(batch: T[]): object;
}

export const isPart = (result: Part | Failure): result is Part => !("status" in result);

export function halves<T>(batch: T[]): T[][] {
  const middle = Math.ceil(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)];
}

/** Consecutive batches within a total size and a length, though never shorter than `least` while things remain. */
export function batches<T>(
  things: readonly T[],
  sizeOf: (thing: T) => number,
  limits: { size: number; least: number; most: number },
): T[][] {
  const result: T[][] = [];
  let used = 0;
  for (const thing of things) {
    const size = sizeOf(thing);
    const last = result.at(-1);
    if (last && (last.length < limits.least || (last.length < limits.most && used + size <= limits.size))) {
      last.push(thing);
      used += size;
    } else {
      result.push([thing]);
      used = size;
    }
  }
  return result;
}

async function runBatch<T>(job: Job, step: Step<T>, batch: T[], key: Key): Promise<(Part | Failure)[]> {
  const { model, temperature, tags, maxThemes } = job.options;
  const outcome = await askUsable(
    job.runner,
    {
      key,
      model,
      request: {
        kind: "chat",
        messages: [
          { role: "system", content: job.system },
          { role: "user", content: step.prompt(batch) },
        ],
        schema: draftSchema(step.name, tags, maxThemes),
        max_tokens: job.replyTokens,
        ...(temperature !== undefined && { temperature }),
      },
      hint: { reply: () => JSON.stringify(step.demo(batch)) },
    },
    (text) => parseDraft(text, tags),
  );
  if (outcome.status === "valid") return [step.resolve(outcome.value, batch)];

  // Providers word "too long" in many ways, and charge nothing for a rejection, so any rejection is tried in halves.
  const smaller = outcome.reply.finish === "rejected" ? step.split(batch) : [];
  if (smaller.length > 0) return runStep(job, step, smaller, key);
  const { status, problem, reply } = outcome;
  return [{ status, problem, response_text: reply.text, text_ids: step.textIds(batch) }];
}

/** Asks about every batch at once. A batch that was split gives several results. */
export async function runStep<T>(job: Job, step: Step<T>, all: T[][], key: Key): Promise<(Part | Failure)[]> {
  const results = await needAll(job.runner, all, (batch, index) => runBatch(job, step, batch, [...key, `#${index}`]));
  return results.flat();
}
