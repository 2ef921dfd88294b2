import {
  type Analysis,
  type ChatCall,
  type Counts,
  type Item,
  MAX_ATTEMPTS,
  type Message,
  type Persona,
  type Reply,
  type Row,
  type Runner,
  settingsSchema,
  textSchema,
} from "@sondage/core";
import { type Journal, priceSchema } from "@sondage/llm";
import type { Disclosure, Report } from "@sondage/report";
import type { Variable } from "@sondage/tables";
import { z } from "zod";
import type { Files } from "./file/files.ts";

/** The keys that every kind of study file has. */
export const commonKeys = {
  title: textSchema.optional().describe("The report's title. Default: the file's name."),
  seed: z.int().optional().describe("Fixes every draw. If absent, it is drawn once, recorded, and reused on resume."),
  model: textSchema.optional().describe("provider:id, an alias, a bare id, or demo for the offline simulated model."),
  settings: settingsSchema.optional().describe("Sampling settings. One that is absent is left to the provider."),
  price: z
    .union([priceSchema, z.record(z.string(), priceSchema)])
    .optional()
    .describe("Dollars per million tokens, for a model with no known price; keyed by model when there are several."),
};

export type CommonSpec = z.output<z.ZodObject<typeof commonKeys>> & { kind?: string };

/** Prompt templates by package, such as `{ panels: panelPrompts, coding: codingPrompts }`. */
export type Prompts = Record<string, Record<string, string>>;

/** What a kind has while it reads and checks its inputs. No call can be made yet. */
export interface Preparation {
  files: Files;
  seed: number;
}

/** What a kind has while it runs. The same function runs for a forecast, a resume and each wave of a batch. */
export interface Conduct<P = Prompts> {
  runner: Runner;
  seed: number;
  /** The kind's prompts, as the first run in this folder pinned them. */
  prompts: P;
  /** Adds a result row to one of the kind's tables. Rows may come in any sequence, and are stored by `order`. */
  add(table: string, order: number, row: object): void;
  /** Stores a result that is not a row, such as a synthesis. Keep it small: it is loaded whole. */
  keep(name: string, value: unknown): void;
}

/** What a run stored. Analyses read only this, and never rebuild a prompt. */
export interface Stored {
  seed: number;
  /** Streams a table in order. */
  rows<T>(table: string): Iterable<T>;
  kept<T>(name: string): T | undefined;
  calls: Journal["calls"];
}

export interface OpenTexts {
  /** Each has `text_id`, `text`, `question` and `weight`, then any fields to split the counts by. */
  rows: Row[];
  /** The field that names each text's independent unit. */
  cluster: string;
}

/** Rows to export, with what each of their columns means. */
export interface Exported {
  variables: Variable[];
  rows: Iterable<object>;
}

/** An open question, or an item as a study file would give it. Its `id` may be left out, and its `type` if it is open. */
export type Question = string | Record<string, unknown>;

/** A call that was put to a persona, and its reply. */
export interface Exchange {
  call: ChatCall;
  reply: Reply;
}

/** What a persona was told and said, ending with its last words. */
export interface Conversation {
  persona: Pick<Persona, "id" | "attributes">;
  /** The study's own when absent. */
  model: string | undefined;
  messages: Message[];
}

/** For a methods statement: what every kind does with a reply that it cannot read. */
export const ASKED_AGAIN = `A reply that could not be read was asked for again, up to ${MAX_ATTEMPTS} attempts in all, and then left out as invalid.`;

/** Every field goes into `summary.json`. */
export interface Results extends Analysis {
  counts: Counts;
}

/**
 * A kind of study. `Plan` is the resolved study: plain JSON that holds all that `conduct` and `analyse` need from any
 * file, so that the journal alone reproduces the run.
 */
export interface Kind<Spec extends CommonSpec = CommonSpec, Plan = unknown, R extends Results = Results, P = Prompts> {
  /** For the report's head, such as "Survey". */
  label: string;
  /** The whole file: `commonKeys`, `kind` and its own keys. */
  schema: z.ZodType<Spec>;
  prompts: P;
  /** The study without the models that its own keys name, for when `--model` replaces them all. */
  withoutModels?(spec: Spec): Spec;
  /** Reads and checks every input. An `InputError` with a `path` into the file is given its line. */
  prepare(spec: Spec, context: Preparation): Promise<Plan>;
  /** The models that it names besides `model`. The first stands in when the file has no `model`. */
  models(plan: Plan): string[];
  /** Models that it only sets beside its own. They are not pinned, so a later edit may add one. */
  comparedModels?(plan: Plan): string[];
  /** The most calls that it can make if every first reply is usable. */
  maxCalls(plan: Plan): number;
  /** The most calls that each of those can become after unusable replies; `MAX_ATTEMPTS` by default. */
  maxAttempts?(plan: Plan): number;
  /** What is known to be amiss before any call. A dry run shows it, and so does the summary. */
  warnings?(plan: Plan): string[];
  /** The columns of each table. Each becomes NAME.csv in the run folder; the first is the main one. */
  tables(plan: Plan): Record<string, readonly string[]>;
  /** Asks, and adds a row for every answer, reached or not. If it lets `Parked` through, the rows so far are stored. */
  conduct(plan: Plan, run: Conduct<P>): Promise<void>;
  /** It must cope with an unfinished run, and with one that has no rows at all. */
  analyse(plan: Plan, stored: Stored): R;
  /** What its answers stand for. Every table carries it, since a table travels without its report. */
  answersDescribe?: string;
  /** True where a model only labels texts that the user supplied, which are then not marked synthetic. */
  labelsOnly?(plan: Plan): boolean;
  /** The free text in a saved run, for coding. */
  texts?(plan: Plan, stored: Stored): OpenTexts;
  /** The main table with a row for each respondent, for `export --wide`. */
  wide?(plan: Plan, stored: Stored): Exported;
  /** The wording behind each `item_id` of the main table, for its codebook. */
  wordings?(plan: Plan): Pick<Item, "id" | "text">[];
  /** The plan with a last round of these questions, which must leave every earlier request as it was. */
  extend?(plan: Plan, round: string, questions: readonly Question[]): Plan;
  /** One persona's conversation, from its exchanges in the order of a replay; `undefined` if it said nothing. */
  conversation?(exchanges: Exchange[]): Conversation | undefined;
  /** For the methods statement, and the list of respondent-level data that an archive asks about. */
  disclose(plan: Plan): Disclosure;
  /** The title, the warnings, and a section on the run and its cost are added for every kind. */
  report(plan: Plan, results: R, stored: Stored): Pick<Report, "verdict" | "facts" | "sections">;
}
