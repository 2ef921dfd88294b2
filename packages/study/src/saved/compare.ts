import { realpathSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { type Analysis, InputError } from "@sondage/core";
import type { Ranking, Robustness } from "@sondage/instruments";
import { comparisonReport, type RunDescription, sourceOfRun } from "@sondage/report";
import type { FileAnalysis } from "../file/analysis.ts";
import { findRunFolder } from "../run/folder.ts";
import type { Resolved } from "../run/record.ts";
import { withRun } from "../run/saved.ts";
import { type Summary, summarise, troubleWith } from "../run/summary.ts";

/** Keys that cannot change an answer, or that are compared once they are resolved. */
const IGNORED = new Set(["title", "kind", "price", "by", "benchmark", "robustness", "model", "seed", "instrument"]);

export interface ComparedRun {
  name: string;
  study: Resolved;
  summary: Summary;
}

export interface RunComparison extends Analysis, Robustness {
  runs: RunDescription[];
  /** Only for surveys with a benchmark. */
  ranking: (Ranking & { benchmark: string }) | null;
}

export interface CompareOptions {
  /** Files of people's shares to rank surveys against. Default: the first benchmark that a run has. */
  benchmark?: readonly string[];
  /** The column of weights, where those files have a row for each person. */
  weights?: string;
}

function traitsOf({ study, summary }: ComparedRun): Record<string, unknown> {
  const { models, blend, ...written } = study.spec as Record<string, unknown>;
  return {
    model: [summary.models.toSorted(), models, blend],
    seed: study.seed,
    instrument: (study.plan as { instrument?: unknown }).instrument,
    ...Object.fromEntries(Object.entries(written).filter(([key]) => !IGNORED.has(key))),
  };
}

/** How a run differs from the first, such as "model" or "seed + panel". */
function differenceOf(run: ComparedRun, first: ComparedRun): string {
  const [a, b] = [traitsOf(first), traitsOf(run)];
  const changed = Object.keys({ ...a, ...b }).filter((key) => !isDeepStrictEqual(a[key], b[key]));
  return run === first ? "first" : changed.join(" + ") || "rerun";
}

/** A fork, or a change that no request shows, repeats the first run's answers, and would pass for agreement. */
function copyWarnings({ compared }: Robustness, [first, ...others]: ComparedRun[]): string[] {
  return others.flatMap(({ name }) => {
    const pairs = compared
      .map(({ values }) => values.filter(({ setup }) => setup === first!.name || setup === name))
      .filter((pair) => pair.length === 2);
    if (pairs.length === 0 || pairs.some(([a, b]) => a!.estimate !== b!.estimate)) return [];
    return `${name} has exactly the estimates of ${first!.name}. If it shares its replies, as a fork does, it tests nothing.`;
  });
}

async function readRuns(paths: readonly string[]): Promise<ComparedRun[]> {
  const folders = paths.map(findRunFolder);
  const real = folders.map((folder) => realpathSync(folder));
  const twice = folders.find((_, index) => real.indexOf(real[index]!) < index);
  if (twice) throw new InputError(`${twice} is named twice. Name each run once.`);
  const runs: ComparedRun[] = [];
  for (const name of folders) {
    const run = await withRun(name, (saved) => {
      return {
        name,
        study: saved.study,
        summary: summarise(saved, saved.kind.analyse(saved.study.plan, saved.stored)),
      };
    });
    const [first = run] = runs;
    if (run.study.kind !== first.study.kind) {
      throw new InputError(
        `${first.name} is a ${first.study.kind} study, and ${name} a ${run.study.kind} study. Compare runs of one kind.`,
      );
    }
    runs.push(run);
  }
  return runs;
}

/** Sets saved runs beside the first: what moves each estimate, whether its conclusion holds, and which is closest to people. */
export async function compareRuns(
  paths: readonly string[],
  options: CompareOptions = {},
): Promise<FileAnalysis<RunComparison>> {
  const runs = await readRuns(paths);
  const isSurvey = runs[0]?.study.kind === "survey";
  if (!isSurvey && options.benchmark?.length) throw new InputError("Only surveys can be ranked against a benchmark.");
  if (options.weights !== undefined && !options.benchmark?.length) {
    throw new InputError("--weights names a column of the --benchmark file. Name that file too.");
  }
  const [{ compareSetups }, survey] = await Promise.all([
    import("@sondage/instruments"),
    isSurvey ? (await import("../kinds/survey/compare.ts")).compareSurveys(runs, options) : undefined,
  ]);
  const ranking = survey?.ranking ?? null;
  if (runs.length < 2 && !ranking) {
    throw new InputError("Name at least two runs, or one that used several models and has a benchmark.");
  }
  const described = runs.map((run): RunDescription => {
    const { title, models, seed, counts, usage } = run.summary;
    return {
      name: run.name,
      differs_in: differenceOf(run, runs[0]!),
      title,
      models,
      seed,
      counts,
      cost_usd: usage.cost_usd,
    };
  });
  const setups = runs.map(({ name, summary }, index) => ({
    name,
    source: described[index]!.differs_in,
    estimates: summary.estimates.filter(({ term }) => !survey?.unlike.includes(term)),
  }));
  const robustness = compareSetups(setups, survey?.midpoints);
  if (robustness.compared.length === 0 && !ranking) {
    throw new InputError(`No other run shares an estimate with ${runs[0]!.name}. Items are matched by id and options.`);
  }
  const marks = {
    synthetic: runs.some(({ summary }) => summary.synthetic),
    simulated: runs.some(({ summary }) => summary.simulated),
  };
  const troubles = runs.flatMap(({ name, summary }) => {
    const trouble =
      troubleWith(summary)?.headline ?? (summary.status === "waiting" && "This run is waiting for a batch");
    return trouble ? `${name}: ${trouble}.` : [];
  });
  const estimates = robustness.compared.flatMap(({ quantity, term, level, group, values }) =>
    values.map(({ setup, estimate, ci_low, ci_high, n }) => {
      const by = { run: setup };
      const label = [group, `run=${setup}`].filter(Boolean).join(", ");
      return {
        quantity,
        term,
        level,
        group: label,
        by,
        estimate,
        std_error: null,
        ci_low,
        ci_high,
        n,
        method: "as in the run",
      };
    }),
  );
  const result = {
    ...marks,
    runs: described,
    ...robustness,
    ranking,
    estimates,
    warnings: [...troubles, ...copyWarnings(robustness, runs), ...(survey?.warnings ?? [])],
  };
  return { result, report: { ...comparisonReport(result), source: sourceOfRun(marks), warnings: result.warnings } };
}
