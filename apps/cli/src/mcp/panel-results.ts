import { getPanelResult, type PanelOutcome, withoutRouting } from "@sondage/study";
import { compact, pageOf } from "./compact.ts";

const REST = "Every answer is saved. Page through them with get_panel_result, by offset and limit.";

/** The fields that say how a run went. One that the command would not count a success has an `error` here too. */
function standing({ result_id, common, trouble }: PanelOutcome) {
  const error =
    trouble && `${trouble.headline}. ${trouble.remedy} To go on, repeat this call with resume: "${result_id}".`;
  return { result_id, ...(error && { error }), run_invalid: trouble !== null, ...common };
}

/** What `run_panel` and `run_quick_poll` return. */
export function runResult(outcome: PanelOutcome, hasInstrument: boolean): object {
  if (outcome.context.mode === "ensemble") return compact({ ...standing(outcome), ...outcome.ensemble }, REST);
  if (!hasInstrument) return compact({ ...standing(outcome), ...withoutRouting(outcome) }, REST);
  const last = outcome.run.rounds.at(-1)!;
  return compact({ ...standing(outcome), ...outcome.run, terminal_round: last.name, results: last.results }, REST);
}

export function extensionResult(outcome: PanelOutcome): object {
  const { trouble, run } = outcome;
  const { name, results, synthesis } = run.rounds.at(-1)!;
  const error = trouble ? `${trouble.headline}. ${trouble.remedy} To go on, repeat this call.` : undefined;
  return compact({ ...standing(outcome), error, appended_round: name, results, synthesis, path: run.path }, REST);
}

/** A stored result, with one page of its panelists. */
export async function storedResult(id: string, page = { offset: 0, limit: Infinity }): Promise<object> {
  const { context: _, ...stored } = await getPanelResult(id);
  const results = Array.isArray(stored.results) ? stored.results : [];
  return compact({ ...stored, result_count: results.length, results: pageOf(results, page) }, REST);
}
