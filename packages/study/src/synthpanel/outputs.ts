import { createHash } from "node:crypto";
import { modelName } from "@sondage/core";
import type { UsageFigures } from "@sondage/llm";
import { version } from "../../package.json";
import type { SurveyPlan } from "../kinds/survey/plan.ts";
import type { SavedRun } from "../run/saved.ts";
import { type Summary, troubleWith } from "../run/summary.ts";
import { MAX_TOKENS } from "./to-item.ts";
import type { PanelContext } from "./to-study.ts";
import { failureStats } from "./view/answers.ts";
import { blendOf } from "./view/blend.ts";
import { robustnessOf } from "./view/robustness.ts";
import { spendingOf } from "./view/spending.ts";
import { modelLabel, type PanelView, viewOf } from "./view/view.ts";

/** The release whose formats these are. */
const SYNTHPANEL_VERSION = "0.7.1";

export const shortHash = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

const tokensOf = ({ input_tokens: input, output_tokens: output }: UsageFigures): number | null =>
  input === null || output === null ? null : input + output;

function metadataOf({ study, pins, ending }: SavedRun, { usage }: Summary, view: PanelView, context: PanelContext) {
  const { temperature = null, top_p = null } = study.spec.settings ?? {};
  const total_seconds = (Date.parse(ending.ended_at) - Date.parse(pins.started_at)) / 1000;
  const idOf = (name: string): string => context.names[name]!.replace(/^[^:]+:/, "");
  const perModel = usage.by_model.map((each) => {
    const isShared = usage.by_model.some((other) => other !== each && other.model === each.model);
    return [isShared ? modelName(each) : each.model, { tokens: tokensOf(each), cost_usd: each.cost_usd }];
  });
  return {
    generation_params: { temperature, top_p, max_tokens: MAX_TOKENS },
    models: { panelist: idOf(context.model), synthesis: idOf(view.synthesis?.model ?? context.model) },
    cost: { total_tokens: tokensOf(usage), total_cost_usd: usage.cost_usd, per_model: Object.fromEntries(perModel) },
    timing: { total_seconds, per_panelist_avg: total_seconds / Math.max(1, view.results.length) },
    version: { synthpanel: SYNTHPANEL_VERSION, python: null, sondage: version },
    config_hash: shortHash(study.spec),
    seed: study.seed,
  };
}

/** What only a run on several models, or with variants, has. */
function comparisonsOf({ panel, fielding }: SurveyPlan, view: PanelView, context: PanelContext) {
  const weights = Object.entries(fielding.models ?? {}).map(([name, weight]) => [modelLabel(context, name), weight]);
  const { variants, keep_originals } = panel.spec;
  return {
    ...(context.mode === "blend" && { blend: blendOf(view.results, view.questions, Object.fromEntries(weights)) }),
    ...(variants && { variant_count: view.results.filter((each) => each.variant_of).length }),
    ...(variants && keep_originals !== false && robustnessOf(view.results, view.questions)),
  };
}

function viewWarnings({ results, questions }: PanelView): string[] {
  const answers = results.flatMap(({ responses }) => responses);
  const put = new Set(answers.map(({ item_id }) => item_id));
  const unasked = results.length === 0 ? [] : questions.filter(({ id, follow_up }) => !follow_up && !put.has(id));
  return unasked.map(({ text }) => `This question was not asked, as the synthesis lacks what it quotes: "${text}"`);
}

/** All that synthpanel's outputs say of a saved survey. Each interface prints its own part of this. */
export function outcomeOf(id: string, run: SavedRun, summary: Summary, context: PanelContext) {
  const view = viewOf(run, context);
  const { rounds, path, results, questions, synthesis } = view;
  const total = spendingOf(summary.usage);
  const trouble = troubleWith(summary);
  const { reason } = summary.stopped ?? {};
  const models = [...new Set(results.map(({ model }) => model))];
  return {
    result_id: id,
    created_at: run.pins.started_at,
    context,
    folder: run.folder,
    lacksSynthesis: view.lacksSynthesis,
    /** Why the run is not whole, if it is not. */
    trouble,
    results,
    questions,
    /** The fields that every output has. */
    common: {
      synthetic: true,
      simulated: summary.simulated,
      status: summary.status,
      warnings: [...new Set([...context.notes, ...summary.warnings, ...viewWarnings(view)])],
      total_cost: total.cost,
      total_usage: total.usage,
      failure_stats: failureStats(results),
      ...(reason && { abort_reason: reason === "cap" ? "cost_exceeded" : reason }),
      ...(reason === "cap" && {
        cost_exceeded: true,
        halted_at_panelist: results.filter(({ responses }) => responses.every(({ error }) => !error)).length,
      }),
    },
    run: {
      ...{ rounds, path, synthesis, model: context.model, panelist_cost: view.answering().cost },
      persona_count: new Set(results.map(({ persona_id }) => persona_id)).size,
      question_count: questions.filter(({ follow_up }) => !follow_up).length,
      metadata: metadataOf(run, summary, view, context),
      ...comparisonsOf(run.study.plan as SurveyPlan, view, context),
    },
    ensemble: {
      per_model_results: Object.fromEntries(
        models.map((name) => [name, results.filter(({ model }) => model === name)]),
      ),
      cost_breakdown: Object.fromEntries(models.map((name) => [name, view.answering(name).cost])),
      models,
      path,
    },
  };
}

export type PanelOutcome = ReturnType<typeof outcomeOf>;

/** A plain list of questions is reported as synthpanel does: its one synthesis only at the top, and no path. */
export function withoutRouting({ run }: PanelOutcome): PanelOutcome["run"] {
  if (run.rounds.length > 1 || run.path.some(({ branch }) => branch !== "linear")) return run;
  return { ...run, rounds: run.rounds.map((round) => ({ ...round, synthesis: null })), path: [] };
}

/** The result's file. Each answer stands once, under `results`. */
export function storedShape({ created_at, context, common, run, results, questions }: PanelOutcome) {
  const rounds = run.rounds.map(({ results: _, ...round }) => round);
  return { created_at, ...common, ...run, rounds, questions, results, context };
}
