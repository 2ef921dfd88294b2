import type { Analysis, Data } from "@sondage/core";
import { gatherRows } from "@sondage/stats";
import { type Choices, readChoices } from "./data/choices.ts";
import type { ChoiceOptions } from "./data/options.ts";
import { tally } from "./data/sample.ts";
import { estimateAmces } from "./estimate/amce.ts";
import { type DiagnosticOptions, diagnose, type LevelFrequency, levelFrequencies } from "./estimate/diagnostics.ts";
import type { JointTest } from "./estimate/joint-test.ts";
import { estimateMarginalMeans, meanOutcome } from "./estimate/marginal-means.ts";
import { estimateReliability } from "./estimate/reliability.ts";
import { estimateSubgroups } from "./estimate/subgroups.ts";
import { undeclaredRestrictions } from "./estimate/undeclared.ts";
import { fitChoiceModel } from "./logit/model.ts";
import { type Market, marketShares } from "./logit/shares.ts";
import { importance, partWorths } from "./logit/utilities.ts";
import { willingnessToPay } from "./logit/willingness.ts";

export interface LogitOptions extends ChoiceOptions {
  /** The column of prices, which enter the logit as amounts. It need not be among the attributes. */
  price?: string;
  /** Products whose shares to simulate. */
  market?: Market;
}

export interface ConjointOptions extends LogitOptions, DiagnosticOptions {
  /** Columns whose groups to compare, each on its own. */
  by?: string | readonly string[];
  /** Adds corrected estimates: `true` by the repeated task, or by an IRR that is known. False by default. */
  correctReliability?: boolean | number;
}

export interface LogitSummary {
  tasks: number;
  log_likelihood: number;
  /** That of willingness to pay, such as `$ a month`, where the prices name one. */
  price_unit?: string;
}

export interface ConjointAnalysis extends Analysis {
  outcome: "choice" | "rating";
  /** The profiles and independent units that were used. */
  n_profiles: number;
  n_clusters: number;
  /** Everyone in the table, with or without a usable answer. */
  n_respondents: number;
  /** The mean outcome, which marginal means are read against. */
  mean_outcome: number;
  tests: JointTest[];
  frequencies: LevelFrequency[];
  logit: LogitSummary | null;
}

/** Average marginal component effects, with a joint test of each attribute. */
export function amce(data: Data, options: ChoiceOptions): Analysis & { tests: JointTest[] } {
  const choices = readChoices(data, options);
  const amces = estimateAmces(choices);
  return { ...amces, warnings: [...choices.warnings, ...undeclaredRestrictions(choices), ...amces.warnings] };
}

/** The mean outcome of the profiles that show each level. */
export function marginalMeans(data: Data, options: ChoiceOptions): Analysis {
  const choices = readChoices(data, options);
  return { estimates: estimateMarginalMeans(choices), warnings: choices.warnings };
}

/** A conditional logit: part-worths, importance, and with a `price` or `market`, willingness to pay and shares. */
export function choiceModel(data: Data, options: LogitOptions): Analysis & { logit: LogitSummary } {
  const choices = readChoices(data, options);
  const result = estimateLogit(choices, options);
  return { ...result, warnings: [...choices.warnings, ...result.warnings] };
}

/** Every estimate, test and check that the named columns allow. */
export function analyzeConjoint(data: Data, options: ConjointOptions): ConjointAnalysis {
  const choices = readChoices(data, options);
  const wantsLogit = options.price !== undefined || options.market !== undefined || (choices.binary && choices.task);
  const logit = wantsLogit ? estimateLogit(choices, options) : undefined;
  const amces = estimateAmces(choices);
  const main = [...amces.estimates, ...estimateMarginalMeans(choices)];
  const subgroups = [options.by ?? []].flat().map((by) => estimateSubgroups(choices, by));
  const diagnostics = diagnose(choices, options);
  const parts = [
    { estimates: main, warnings: [...choices.warnings, ...undeclaredRestrictions(choices), ...amces.warnings] },
    estimateReliability(choices, main, options.correctReliability ?? false),
    ...subgroups,
    ...(logit ? [logit] : []),
    diagnostics,
  ];
  const used = tally(choices);
  return {
    estimates: parts.flatMap((part) => part.estimates),
    warnings: parts.flatMap((part) => part.warnings),
    outcome: choices.binary ? "choice" : "rating",
    n_profiles: used.rows[0]!,
    n_clusters: used.clusters[0]!,
    n_respondents: gatherRows(choices.respondents).count,
    mean_outcome: meanOutcome(choices),
    tests: [amces, ...subgroups, diagnostics].flatMap((part) => part.tests),
    frequencies: levelFrequencies(choices),
    logit: logit?.logit ?? null,
  };
}

function estimateLogit(choices: Choices, { price, market }: LogitOptions): Analysis & { logit: LogitSummary } {
  const model = fitChoiceModel(choices, price);
  const { sets: tasks, log_likelihood } = model.fit;
  const logit = { tasks, log_likelihood, ...(model.price?.unit && { price_unit: model.price.unit }) };
  if (model.fit.clusters < 2) {
    const reason = "fewer than two respondents have a task with two or more rows, exactly one of them chosen.";
    return { logit, estimates: [], warnings: [`The logit is not estimated: ${reason}`] };
  }
  const parts = [
    partWorths(model),
    { estimates: importance(model), warnings: model.warnings },
    willingnessToPay(model),
    ...(market ? [marketShares(model, market)] : []),
  ];
  return {
    logit,
    estimates: parts.flatMap((part) => part.estimates),
    warnings: parts.flatMap((part) => part.warnings),
  };
}
