import { type Analysis, type Estimate, InputError, listed, type Panel, type Persona, textSchema } from "@sondage/core";
import { wilsonInterval } from "@sondage/stats";
import { mean } from "simple-statistics";
import { z } from "zod";
import { planOf } from "../../plan/plan.ts";
import type { Response } from "../../response.ts";
import type { Instrument } from "../../spec/instrument.ts";
import { collectAnswers, type SurveyAnswers } from "../../summary/answers.ts";
import { type Nonresponse, nonresponseOf } from "../audit.ts";
import { type ClosedItem, closedAnswers, closedItems } from "../closed-items.ts";
import { type Fidelity, scoreFidelity } from "../fidelity/score.ts";
import { type SubgroupFidelity, scoreSubgroups } from "../fidelity/subgroups.ts";
import { type Leak, leaksIn, leakWarning } from "../leaks.ts";
import { type Compared, compareShares, matchGroups } from "./compare.ts";
import {
  type BenchmarkData,
  type BenchmarkReading,
  type HumanBenchmark,
  type HumanShares,
  readBenchmark,
} from "./human-shares.ts";
import { type BenchmarkVerdict, notBenchmarked, verdictOf } from "./verdict.ts";

/** A study file's `benchmark:` key. */
export const benchmarkSchema = z.strictObject({
  file: z
    .union([textSchema, z.array(textSchema).min(1)])
    .describe(
      "People's shares (item_id, response, share, and optionally n, effective_n, group_variable and group), or a row " +
        "for each person with a column named after each item.",
    ),
  name: textSchema.optional().describe("What reports call it."),
  weights: textSchema.optional().describe("With a row for each person: the column of their weights."),
  by: z
    .array(textSchema)
    .optional()
    .describe("With a row for each person: persona attributes to compare within as well."),
});

export interface BenchmarkRow {
  item_id: string;
  response: string;
  /** `null` when the item has no valid answer. */
  share_panel: number | null;
  share_human: number;
  /** The effective number of people, where the benchmark gives it. */
  human_n: number | null;
  /** Wilson's interval at that size. */
  human_ci_low: number | null;
  human_ci_high: number | null;
  /** Panel minus people. */
  deviation: number | null;
}

export interface Benchmark extends Analysis {
  name: string | null;
  /** Coverage of the single-answer items, however well or badly they agree. */
  state: "none" | "partial" | "full";
  items_covered: number;
  items_total: number;
  /** Over every option offered by the items that were compared. */
  mean_abs_dev: number | null;
  max_dev: number | null;
  verdict: BenchmarkVerdict;
  table: BenchmarkRow[];
  nonresponse: Nonresponse[];
  /** Covered items that are in none of the overall figures. */
  excluded: { item_id: string; reason: string }[];
  leaks: Leak[];
  fidelity: Fidelity | null;
  subgroups: SubgroupFidelity | null;
}

export interface BenchmarkOptions extends BenchmarkReading {
  /** Needed for subgroups, and to notice an answer that the personas were given. */
  panel?: Panel;
}

/** Compares a survey's rows with people's shares. The panel is never reweighted to fit. */
export function benchmark(
  responses: Iterable<Response>,
  instrument: Instrument,
  shares: BenchmarkData,
  options: BenchmarkOptions = {},
): Benchmark {
  const human = readBenchmark(shares, instrument, options);
  const result = benchmarkAnswers(collectAnswers(responses, instrument, options.panel), human);
  const failed = result.excluded.find(({ reason }) => reason === ALL_FAILED);
  if (!failed) return result;
  throw new InputError(
    `Every call for "${failed.item_id}" failed, so it cannot be compared. Run the study again first.`,
  );
}

const coveredBy = (entries: readonly HumanShares[], items: ClosedItem[]): ClosedItem[] => {
  const ids = new Set(entries.map((entry) => entry.item_id));
  return items.filter((item) => ids.has(item.id));
};

/** What is amiss between a benchmark and a panel, known before any answer is paid for. */
export function benchmarkWarnings(
  { entries, warnings }: HumanBenchmark,
  instrument: Instrument,
  { personas }: Panel,
): string[] {
  const leaks = leaksIn(personas, coveredBy(entries, closedItems(planOf(instrument))));
  return [...warnings, ...leaks.map(leakWarning), ...matchGroups(entries, personas).warnings];
}

/** The benchmarked items whose answer the personas were given. */
export function leakedItems({ entries }: HumanBenchmark, instrument: Instrument, personas: Persona[]): string[] {
  return leaksIn(personas, coveredBy(entries, closedItems(planOf(instrument)))).map((leak) => leak.item_id);
}

const ALL_FAILED = "every call failed";

function reasonFor({ counts, execution_failure_rate }: Nonresponse): string {
  if (counts.valid > 0) return "subgroup shares only";
  return execution_failure_rate === 1 ? ALL_FAILED : "no valid answer";
}

/** `benchmark`, for answers that are already gathered, also of an unfinished run. With `null`, its state is `none`. */
export function benchmarkAnswers(answers: SurveyAnswers, human: HumanBenchmark | null): Benchmark {
  const { name = null, entries = [], warnings = [] } = human ?? {};
  const closed = closedAnswers(answers);
  const covered = coveredBy(
    entries,
    closed.map(({ item }) => item),
  );
  const nonresponse = closed.map(({ item, counts }) => nonresponseOf(item.id, counts));
  const compared = compareShares(answers, { entries });
  const [fidelity, subgroups] = [scoreFidelity(compared.items), scoreSubgroups(compared.groups)];
  const table = covered.flatMap((item) => rowsOf(item, entries, compared));
  const deviations = table.flatMap(({ deviation }) => (deviation === null ? [] : Math.abs(deviation)));
  const left = new Set(covered.map((item) => item.id));
  for (const { item_id } of compared.items) left.delete(item_id);
  const excluded = nonresponse
    .filter((row) => left.has(row.item_id))
    .map((row) => ({ item_id: row.item_id, reason: reasonFor(row) }));
  const leaks = leaksIn(answers.personas, covered);
  const leaked = leaks.map((leak) => leak.item_id);
  return {
    name,
    state: covered.length === 0 ? "none" : covered.length < closed.length ? "partial" : "full",
    items_covered: covered.length,
    items_total: closed.length,
    mean_abs_dev: deviations.length > 0 ? mean(deviations) : null,
    max_dev: deviations.length > 0 ? deviations.reduce((a, b) => Math.max(a, b)) : null,
    verdict: name ? verdictOf({ name, items_total: closed.length, fidelity, subgroups, leaked }) : notBenchmarked,
    table,
    nonresponse,
    excluded,
    leaks,
    fidelity,
    subgroups,
    estimates: estimatesOf(fidelity),
    warnings: [...warnings, ...leaks.map(leakWarning), ...compared.warnings, ...caveats(compared, excluded, covered)],
  };
}

function rowsOf({ id, options }: ClosedItem, entries: HumanShares[], compared: Compared): BenchmarkRow[] {
  const comparison = compared.items.find((item) => item.item_id === id);
  const human = entries.find((entry) => entry.item_id === id && entry.by === null) ?? comparison?.human;
  if (!human) return [];
  return options.map((response, k) => {
    const [share_panel, share_human] = [comparison?.panel.shares[k] ?? null, human.shares[k]!];
    const bounds = human.effective_n === null ? null : wilsonInterval(Math.min(1, share_human), human.effective_n);
    return {
      item_id: id,
      response,
      share_panel,
      share_human,
      human_n: human.effective_n,
      human_ci_low: bounds?.ci_low ?? null,
      human_ci_high: bounds?.ci_high ?? null,
      deviation: share_panel === null ? null : share_panel - share_human,
    };
  });
}

function estimatesOf(fidelity: Fidelity | null): Estimate[] {
  return (fidelity?.items ?? []).flatMap(({ item_id, n, scores }) =>
    Object.entries(scores).map(([quantity, { panel }]) => {
      return { quantity, term: item_id, level: null, group: null, ...panel, std_error: null, n, method: "bootstrap" };
    }),
  );
}

function caveats({ items, mixed }: Compared, excluded: Benchmark["excluded"], covered: ClosedItem[]): string[] {
  const varied = covered.filter((item) => item.experiment).map((item) => item.id);
  const exact = items.filter((item) => item.human.effective_n === null).map((item) => item.item_id);
  const left = excluded.map(({ item_id, reason }) => `${item_id} (${reason})`);
  return [
    left.length > 0 && `The comparison with people leaves out ${listed(left)}.`,
    exact.length > 0 &&
      `The benchmark gives no n${exact.length < items.length ? ` for ${listed(exact)}` : ""}, so people's shares are taken as exact. Add a column n or effective_n.`,
    varied.length > 0 &&
      `The panel's shares for ${listed(varied)} pool the arms of an experiment. Check that people were asked in the same way.`,
    mixed.length > 0 &&
      `The benchmark has only subgroups for ${listed(mixed)}. People's overall shares there mix the groups in the panel's proportions.`,
  ].filter((warning) => warning !== false);
}
