import { type Analysis, type Estimate, InputError } from "@sondage/core";
import { tInterval, wilsonInterval } from "@sondage/stats";
import type { Choices } from "../data/choices.ts";
import { UNKNOWN } from "../data/sample.ts";
import { type ShownTask, tasksByRespondent } from "../data/tasks.ts";
import { estimateAmces } from "./amce.ts";
import { estimateMarginalMeans, meanOutcome } from "./marginal-means.ts";

/** Intra-respondent reliability: the share of repeated tasks in which the same profile was chosen again. */
interface Reliability {
  irr: number;
  variance: number;
  /** How far each cluster moves the IRR. */
  influence: Map<number, number>;
}

function measure(choices: Choices): Reliability | undefined {
  const { repeatOf, attributes, none, weights, clusters } = choices;
  if (!repeatOf) return undefined;
  const profile = (row: number) => (none?.[row] ? "none" : attributes.map(({ codes }) => codes[row]).join());
  // Among identical profiles, any two choices would count as agreement.
  const isUsable = (task?: ShownTask) =>
    task?.chosen !== undefined && new Set(task.rows.map(profile)).size === task.rows.length;
  const pairs: { cluster: number; weight: number; same: number }[] = [];
  for (const tasks of tasksByRespondent(choices)) {
    for (const again of tasks.values()) {
      const first = tasks.get(repeatOf.codes[again.rows[0]!]!);
      if (!isUsable(first) || !isUsable(again)) continue;
      const row = again.chosen!;
      pairs.push({
        cluster: clusters[row]!,
        weight: weights?.[row] ?? 1,
        same: Number(profile(first!.chosen!) === profile(row)),
      });
    }
  }
  const total = pairs.reduce((sum, { weight }) => sum + weight, 0);
  const irr = pairs.reduce((sum, { weight, same }) => sum + weight * same, 0) / total;
  const influence = new Map<number, number>();
  for (const { cluster, weight, same } of pairs) {
    influence.set(cluster, (influence.get(cluster) ?? 0) + (weight * (same - irr)) / total);
  }
  if (influence.size < 2) return undefined;
  const squares = [...influence.values()].reduce((sum, each) => sum + each * each, 0);
  return { irr, variance: (squares * influence.size) / (influence.size - 1), influence };
}

/**
 * The IRR, if a task was repeated. With `correct`, also the estimates corrected for swapping error (Clayton, Horiuchi,
 * Kaufman, King and Komisarchik): `true` uses the measured IRR, and a number is an IRR known from elsewhere.
 */
export function estimateReliability(choices: Choices, uncorrected: Estimate[], correct: boolean | number): Analysis {
  const measured = measure(choices);
  const estimates = measured ? [irrRow(measured)] : [];
  if (correct === false) return { estimates, warnings: [] };
  if (typeof correct === "number" && !(correct > 0.5 && correct <= 1)) {
    throw new InputError(`An IRR of ${correct} cannot be used. Give a share above 0.5 and at most 1.`);
  }
  const reliability = typeof correct === "number" ? { irr: correct, variance: 0, influence: new Map() } : measured;
  const refusal = whyNot(choices, reliability);
  if (refusal) return { estimates, warnings: [`The reliability correction is not applied: ${refusal}`] };
  const corrected = applyCorrection(choices, uncorrected, reliability!);
  if (typeof correct === "number" || estimates[0]!.ci_low! > 0.5)
    return { estimates: [...estimates, ...corrected], warnings: [] };
  return {
    estimates: [...estimates, ...corrected.map((row) => ({ ...row, ...UNKNOWN, estimate: row.estimate }))],
    warnings: [
      "The corrected estimates have no intervals: the IRR's own includes 0.5, where the correction has no bound.",
    ],
  };
}

function irrRow({ irr, variance, influence }: Reliability): Estimate {
  const size = variance > 1e-12 ? (irr * (1 - irr)) / variance + 1 : influence.size;
  return {
    quantity: "irr",
    term: "repeated_task",
    level: null,
    group: null,
    estimate: irr,
    std_error: Math.sqrt(variance),
    ...wilsonInterval(irr, size),
    n: influence.size,
    method: "wilson",
  };
}

function whyNot(choices: Choices, reliability: Reliability | undefined): string | undefined {
  if (!reliability) return "no repeated task was answered. Repeat a task, or give an IRR from another study.";
  const { binary, none, task } = choices;
  const isPaired = (tasks: Map<number, ShownTask>) => [...tasks.values()].every(({ rows }) => rows.length <= 2);
  const paired =
    binary &&
    !none &&
    (task ? [...tasksByRespondent(choices)].every(isPaired) : Math.abs(meanOutcome(choices) - 0.5) < 0.01);
  if (!paired) return "it holds only for a forced choice between two profiles.";
  if (reliability.irr <= 0.5) return `the IRR is ${reliability.irr.toFixed(2)}, no better than choosing at random.`;
  return undefined;
}

const NUDGE = 1e-4;

/**
 * Distances from the null (0, or 0.5 for a mean) are divided by s = 1 − 2τ = √(2·IRR − 1). Errors are by the delta
 * method. An estimate's covariance with the IRR is its slope as each cluster's weight moves by its influence on the
 * IRR: the infinitesimal jackknife, which gives in two fits what a bootstrap of respondents would.
 */
function applyCorrection(
  choices: Choices,
  uncorrected: Estimate[],
  { irr, variance, influence }: Reliability,
): Estimate[] {
  const refit = (step: number): Estimate[] => {
    const weights = Float64Array.from(
      choices.clusters,
      (cluster, row) => (choices.weights?.[row] ?? 1) * (1 + step * (influence.get(cluster) ?? 0)),
    );
    const nudged = { ...choices, weights, se: "cr0" as const };
    return [...estimateAmces(nudged).estimates, ...estimateMarginalMeans(nudged)];
  };
  const [up, down] = [refit(NUDGE), refit(-NUDGE)];
  const s = Math.sqrt(2 * irr - 1);
  return uncorrected.map(({ p_value, ...row }, index) => {
    const labels = { ...row, quantity: `corrected_${row.quantity}` };
    if (row.estimate === null || row.method === "reference") return labels;
    const centre = row.quantity === "amce" ? 0 : 0.5;
    const distance = row.estimate - centre;
    const covariance = (up[index]!.estimate! - down[index]!.estimate!) / (2 * NUDGE);
    const slope = -distance / s ** 3;
    const error = Math.sqrt(
      ((row.std_error ?? Number.NaN) / s) ** 2 + slope ** 2 * variance + (2 * slope * covariance) / s,
    );
    return { ...labels, ...tInterval(centre + distance / s, error, row.df ?? 0), method: `${row.method}, delta` };
  });
}
