import { getPanelResult, judgePanel, type PanelOutcome, reportPath, withoutRouting } from "@sondage/study";
import { FAILURE_THRESHOLD } from "../synthpanel/globals.ts";
import { compact, pageOf } from "./compact.ts";

const REST = "Every answer is saved. Page through them with get_panel_result, by offset and limit.";
const NO_SYNTHESIS = "A synthesis is missing, and the warnings say why. The answers are saved.";

/** The fields that say how a run went. One that is not whole has an `error`, even if it is valid. */
function standing(outcome: PanelOutcome, repeat = `repeat this call with resume: "${outcome.result_id}"`) {
  const { result_id, folder, common, trouble, lacksSynthesis } = outcome;
  // Unusable replies are final, and would only be replayed.
  const goingOn = common.status === "incomplete" ? ` To go on, ${repeat}.` : "";
  const error = trouble ? `${trouble.headline}. ${trouble.remedy}${goingOn}` : lacksSynthesis && NO_SYNTHESIS;
  const { invalid: run_invalid } = judgePanel(outcome, { failureThreshold: FAILURE_THRESHOLD });
  return { result_id, ...(error && { error }), run_invalid, report: reportPath(folder), ...common };
}

/** What `run_panel` and `run_quick_poll` return. */
export function runResult(outcome: PanelOutcome, hasInstrument: boolean): object {
  if (outcome.context.mode === "ensemble") return compact({ ...standing(outcome), ...outcome.ensemble }, REST);
  if (!hasInstrument) return compact({ ...standing(outcome), ...withoutRouting(outcome) }, REST);
  const last = outcome.run.rounds.at(-1)!;
  return compact({ ...standing(outcome), ...outcome.run, terminal_round: last.name, results: last.results }, REST);
}

export function extensionResult(outcome: PanelOutcome): object {
  const { run } = outcome;
  const { name, results, synthesis } = run.rounds.at(-1)!;
  return compact(
    { ...standing(outcome, "repeat this call"), appended_round: name, results, synthesis, path: run.path },
    REST,
  );
}

/** A stored result, with one page of its panelists. */
export async function storedResult(id: string, page = { offset: 0, limit: Infinity }): Promise<object> {
  const { context: _, ...stored } = await getPanelResult(id);
  const results = Array.isArray(stored.results) ? stored.results : [];
  return compact({ ...stored, result_count: results.length, results: pageOf(results, page) }, REST);
}
