import { isDeepStrictEqual } from "node:util";
import { type Estimate, groupBy, InputError, isInputError } from "@sondage/core";
import {
  type HumanBenchmark,
  leakedItems,
  midpointsOf,
  type Ranking,
  rankSetups,
  reportedItems,
  type ScoredItem,
} from "@sondage/instruments";
import { readTable } from "@sondage/tables";
import type { ComparedRun, CompareOptions } from "../../saved/compare.ts";
import { benchmarkIn } from "./people.ts";
import type { SurveyPlan } from "./plan.ts";
import { unbenchmarkedWarning } from "./trust.ts";

const planOf = (run: ComparedRun): SurveyPlan => run.study.plan as SurveyPlan;

/** Items that share an id but not their options. A share or a mean of one is not that of the other. */
function unlikeItems(runs: ComparedRun[]): string[] {
  const items = runs.flatMap((run) => reportedItems(planOf(run).instrument));
  return [...groupBy(items, ({ id }) => id)].flatMap(([id, versions]) => {
    const forms = versions.map(({ shape, options, ordered, scores }) => [
      shape,
      ordered ? options : options?.toSorted(),
      scores,
    ]);
    return forms.every((form) => isDeepStrictEqual(form, forms[0])) ? [] : id;
  });
}

/** Each run's shares by item and option; for a run on several models, each model's. */
function candidatesOf({ name, summary }: ComparedRun): { name: string; shares: Map<string, Estimate[]> }[] {
  const shares = summary.estimates.filter(({ quantity, source }) => quantity === "share" && !source);
  const byModel = groupBy(
    shares.filter(({ by }) => by?.model !== undefined),
    ({ by }) => `${name} (${by!.model})`,
  );
  const parts = byModel.size > 1 ? [...byModel] : [[name, shares.filter(({ group }) => group === null)] as const];
  return parts.map(([name, own]) => ({ name, shares: groupBy(own, ({ term }) => term) }));
}

function rank(
  runs: ComparedRun[],
  owner: ComparedRun,
  human: HumanBenchmark,
  unlike: string[],
  warnings: string[],
): Ranking {
  const candidates = runs.flatMap(candidatesOf);
  const optionsOf = new Map(reportedItems(planOf(owner).instrument).map(({ id, options }) => [id, options!]));
  const leaked = new Set(
    runs.flatMap((run) => leakedItems(human, planOf(run).instrument, planOf(run).panel.drawn?.personas ?? [])),
  );
  const left: string[] = [];
  const items = human.entries.flatMap(({ item_id, by, shares }): ScoredItem[] => {
    if (by !== null) return [];
    const setups = candidates.map((candidate) => {
      const own = candidate.shares.get(item_id) ?? [];
      return optionsOf.get(item_id)!.map((option) => own.find(({ level }) => level === option)?.estimate ?? Number.NaN);
    });
    const reason = leaked.has(item_id)
      ? "its answer is in the personas"
      : (unlike.includes(item_id) || setups.flat().some(Number.isNaN)) && "not answered alike in every run";
    if (reason) left.push(`${item_id} (${reason})`);
    const total = shares.reduce((a, b) => a + b);
    return reason ? [] : [{ item_id, human: shares.map((share) => share / total), setups }];
  });
  warnings.push(...human.warnings, ...(left.length > 0 ? [`The ranking leaves out ${left.join(", ")}.`] : []));
  if (candidates.length < 2) throw new InputError("Name at least two runs, or one that used several models.");
  return rankSetups(
    candidates.map(({ name }) => name),
    items,
  );
}

/** What comparing surveys adds: scale midpoints, items that cannot be compared, and a ranking against people. */
export async function compareSurveys(runs: ComparedRun[], { benchmark: files = [], weights }: CompareOptions) {
  const unlike = unlikeItems(runs);
  const warnings = unlike.length > 0 ? [`The runs give other options to ${unlike.join(", ")}, which is left out.`] : [];
  const isChecked = files.length > 0 || runs.some((run) => planOf(run).benchmark);
  if (!isChecked) warnings.push(unbenchmarkedWarning(runs.some((run) => planOf(run).pilot)));
  const common = { midpoints: midpointsOf(planOf(runs[0]!).instrument), unlike, warnings };
  if (files.length > 0) {
    const tables = await Promise.all(files.map((file) => readTable(file)));
    const human = benchmarkIn(tables, planOf(runs[0]!).instrument, { name: files[0], weights });
    return { ...common, ranking: { benchmark: human.name, ...rank(runs, runs[0]!, human, unlike, warnings) } };
  }
  const owner = runs.find((run) => planOf(run).benchmark);
  if (!owner) return { ...common, ranking: null };
  const human = planOf(owner).benchmark!;
  try {
    return { ...common, ranking: { benchmark: human.name, ...rank(runs, owner, human, unlike, warnings) } };
  } catch (error) {
    // Nobody asked for this ranking, so it does not stand in the way of the comparison.
    if (!isInputError(error)) throw error;
    warnings.push(`The runs are not ranked against ${human.name}. ${error.message}`);
    return { ...common, ranking: null };
  }
}
