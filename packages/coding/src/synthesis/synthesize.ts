import { groupBy, MAX_ATTEMPTS, type Runner, wording } from "@sondage/core";
import { codingPrompts } from "../prompts.ts";
import { checkIds, hasText, type SourceText } from "../source-text.ts";
import { tokensIn } from "../text/tokens.ts";
import { mergeStep, partText } from "./merge.ts";
import { pieces, readStep } from "./read.ts";
import { batches, isPart, type Job, runStep } from "./step.ts";
import { countPeople } from "./themes.ts";
import type { Failure, Part, Synthesis, SynthesisOptions } from "./types.ts";

// Models lose track of which answer said what in a long list, so a batch stays small however large the window is.
const BATCH_TEXTS = 60;
const BATCH_TOKENS = 24_000;
const BATCH_PARTS = 12;
const REPLY_TOKENS = 2400;
const TASK_TOKENS = 250;
const LINE_TOKENS = 10;

function jobFor(texts: readonly SourceText[], runner: Runner, given: SynthesisOptions): Job {
  const options = { ...given, tags: given.tags ?? [], maxThemes: given.maxThemes ?? 6 };
  const say = wording(codingPrompts, options.prompts);
  const system = [options.instruction ?? say("synthesis_instruction")];
  if (options.topic) system.push(say("synthesis_topic", { topic: options.topic }));
  const fields = [say("synthesis_fields")];
  if (options.tags.length > 0) fields.push(say("synthesis_tags", { tags: JSON.stringify(options.tags) }));
  return {
    runner,
    options,
    say,
    texts: new Map(texts.map((source) => [source.id, source])),
    system: system.join("\n\n"),
    fields: fields.join("\n"),
    replyTokens: Math.min(REPLY_TOKENS, Math.floor(runner.describe(options.model).context_tokens / 4)),
  };
}

/** The tokens left for material. Asking again sends the first reply back, so there is room for two replies. */
function roomIn({ runner, options, system, fields, replyTokens }: Job): number {
  const free =
    runner.describe(options.model).context_tokens - 2 * replyTokens - tokensIn(system + fields) - TASK_TOKENS;
  return Math.max(200, Math.min(BATCH_TOKENS, free));
}

function readAll(job: Job): Promise<(Part | Failure)[]> {
  const room = roomIn(job);
  const byQuestion = [...groupBy(job.texts.values(), (source) => source.question).values()].flat();
  const fitting = byQuestion.flatMap((source) => pieces(source, room));
  const sizeOf = ({ text, question = "" }: SourceText) => tokensIn(text + question) + LINE_TOKENS;
  const all = batches(fitting, sizeOf, { size: room, least: 1, most: BATCH_TEXTS });
  return runStep(job, readStep(job), all, [...job.options.key, "synthesis", "read"]);
}

/** Merges parts level by level until one is left. A failed merge would lose many texts, so it fails the whole. */
async function mergeAll(job: Job, parts: Part[], level = 1): Promise<Part | Failure> {
  if (parts.length === 1) return parts[0]!;
  const limits = { size: roomIn(job), least: 2, most: BATCH_PARTS };
  const all = batches(parts, (part) => tokensIn(partText(job, part)), limits);
  const leftOver = all.at(-1)!.length === 1 ? all.pop()! : [];
  const merged = await runStep(job, mergeStep(job), all, [...job.options.key, "synthesis", "merge", level]);
  return merged.find((each) => !isPart(each)) ?? mergeAll(job, [...merged.filter(isPart), ...leftOver], level + 1);
}

function failed(status: Synthesis["status"], problem: string, response_text: string | null = null): Synthesis {
  const lists = { themes: [], agreements: [], disagreements: [], surprises: [], tags: [] };
  const counts = { n_texts: 0, n_personas: 0, dropped_quotations: 0 };
  const warnings = [`There is no synthesis. ${problem}`];
  return { status, problem, response_text, summary: "", recommendation: "", ...lists, ...counts, warnings };
}

function failedBy({ status, problem, response_text }: Failure): Synthesis {
  const reason = status === "invalid" ? `The model gave no usable analysis in ${MAX_ATTEMPTS} attempts.` : problem;
  return failed(status, reason, response_text);
}

/**
 * Summarises any number of texts. They are read in batches that fit the model, and the batches' findings are merged.
 * The model names the themes and points to the texts; code counts the people and checks every quotation.
 * @throws Parked when a call cannot be answered now.
 */
export async function synthesize(
  texts: readonly SourceText[],
  runner: Runner,
  options: SynthesisOptions,
): Promise<Synthesis> {
  checkIds(texts);
  const job = jobFor(texts.filter(hasText), runner, options);
  if (job.texts.size === 0) return failed("skipped", "There was no text to read.");

  const readings = await readAll(job);
  const failures = readings.filter((reading): reading is Failure => !isPart(reading));
  const unread = new Set(failures.flatMap((failure) => failure.text_ids)).size;
  if (unread * 2 > job.texts.size) return failedBy(failures[0]!);

  const whole = await mergeAll(job, readings.filter(isPart));
  if (!isPart(whole)) return failedBy(whole);

  const { text_ids, ...findings } = whole;
  const warnings: string[] = [];
  if (unread > 0) {
    warnings.push(`The synthesis leaves out ${unread} of ${job.texts.size} texts. ${failedBy(failures[0]!).problem}`);
  }
  if (whole.dropped_quotations > 0) {
    warnings.push(`Quotations dropped because no text holds them word for word: ${whole.dropped_quotations}.`);
  }
  const counts = { n_texts: new Set(text_ids).size, n_personas: countPeople(job, text_ids) };
  return { status: "valid", problem: null, response_text: null, ...findings, ...counts, warnings };
}

/** The most calls for that many texts, if ten of them fit in one request and the provider rejects none. */
export function maxSynthesisCalls(texts: number): number {
  return Math.max(0, 2 * Math.ceil(texts / 10) - 1) * MAX_ATTEMPTS;
}
