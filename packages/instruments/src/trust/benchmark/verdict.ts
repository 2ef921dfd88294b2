import { counted, listed } from "@sondage/core";
import type { Fidelity, ItemFidelity, Outcome } from "../fidelity/score.ts";
import type { SubgroupFidelity } from "../fidelity/subgroups.ts";
import { percent, points } from "../words.ts";

export interface BenchmarkVerdict {
  /** Against an even guess, over all the compared items. `null` without a benchmark. */
  outcome: Outcome | null;
  headline: string;
  lines: string[];
}

export const notBenchmarked: BenchmarkVerdict = {
  outcome: null,
  headline: "Not benchmarked: these results describe the model and its personas, not a population.",
  lines: ["To learn how far they can be trusted, compare some of the items with people's answers."],
};

interface Evidence {
  name: string;
  items_total: number;
  fidelity: Fidelity | null;
  subgroups: SubgroupFidelity | null;
  /** Compared items whose answer the personas were given. */
  leaked: string[];
}

/** Below this ratio of standard deviations, answers are said to be too alike. */
const NARROW = 0.8;

export function verdictOf(evidence: Evidence): BenchmarkVerdict {
  const { name, fidelity, items_total } = evidence;
  if (!fidelity) {
    const lines = [`No item has both valid answers and overall shares in ${name}.`, notBenchmarked.headline];
    return { outcome: "cannot_tell", headline: "It cannot be told whether the panel beats guessing.", lines };
  }
  const compared = fidelity.items.length;
  const lines = [
    distanceLine(fidelity),
    leakLine(evidence.leaked),
    failureLine(fidelity.items),
    spreadLine(fidelity),
    subgroupLine(evidence.subgroups),
    `${compared} of ${counted(items_total, "single-answer item")} ${compared === 1 ? "was" : "were"} compared with ${name}. ` +
      `That is coverage, not agreement${compared < items_total ? ", and the rest are unchecked" : ""}.`,
  ];
  const { outcome } = fidelity.overall.over_uniform;
  return { outcome, headline: headlineOf(fidelity), lines: lines.filter((line) => line !== null) };
}

function headlineOf({ overall }: Fidelity): string {
  const { over_uniform, over_blind, scores } = overall;
  if (over_uniform.outcome === "did_not_beat")
    return "The panel did not beat guessing: an even guess is closer to people.";
  if (over_uniform.outcome === "cannot_tell") {
    return over_blind?.outcome === "did_not_beat"
      ? "The panel cannot be told from an even guess, and did worse than one that never reads the question."
      : "The panel cannot be told from guessing.";
  }
  if (over_blind?.outcome === "did_not_beat")
    return "The panel beat an even guess, but not one that never reads the question.";
  if (over_blind?.outcome === "cannot_tell") {
    return "The panel beat an even guess, but cannot be told from one that never reads the question.";
  }
  const { panel, noise } = scores.total_variation;
  return panel.estimate <= noise.ci_high
    ? "The panel beat guessing, and is as close to people as samples of this size can show."
    : "The panel beat guessing, but differs from people by more than chance.";
}

function distanceLine({ overall, items }: Fidelity): string {
  const { panel, uniform, blind, noise } = overall.scores.total_variation;
  const guesses = blind ? `, for a guess that never reads the question ${points(blind.estimate)},` : ",";
  return (
    `${items.length > 1 ? "On the average item, " : ""}${points(panel.estimate)} in 100 answers would have to change to match people ` +
    `(95% interval ${points(panel.ci_low)} to ${points(panel.ci_high)}). For an even guess it is ${points(uniform.estimate)}` +
    `${guesses} and for a perfect panel of this size ${points(noise.estimate)}.`
  );
}

function leakLine(leaked: string[]): string | null {
  if (leaked.length === 0) return null;
  return `The personas seem to have been given the answer to ${listed(leaked)}, so agreement there shows nothing.`;
}

function failureLine(items: ItemFidelity[]): string | null {
  if (items.length === 1) return null;
  const distance = (item: ItemFidelity) => item.scores.total_variation.panel;
  const worstFirst = items.toSorted((a, b) => distance(b).estimate - distance(a).estimate);
  const named = (which: ItemFidelity[]) =>
    listed(which.map((item) => `${item.item_id} (${points(distance(item).estimate)} in 100)`));
  const worse = worstFirst.filter((item) => item.over_uniform.outcome === "did_not_beat");
  if (worse.length > 0)
    return `It did worse than an even guess on ${worse.length} of ${items.length} items: ${named(worse)}.`;
  const off = worstFirst.filter((item) => distance(item).estimate > item.scores.total_variation.noise.ci_high);
  return off.length > 0 ? `It was further from people than chance would explain on ${named(off)}.` : null;
}

function spreadLine({ overall }: Fidelity): string | null {
  const spread = overall.scores.spread_ratio;
  if (!spread || spread.panel.estimate >= Math.min(NARROW, spread.noise.ci_low)) return null;
  return `Its answers are too alike: on the scales, their spread is ${percent(spread.panel.estimate)} of people's.`;
}

function subgroupLine(subgroups: SubgroupFidelity | null): string | null {
  const gaps = subgroups?.gaps ?? [];
  const missed = gaps.filter(({ slope }) => slope && slope.ci_high < 1 && slope.estimate < 0.75);
  const inflated = gaps.filter(({ slope }) => slope && slope.ci_low > 1 && slope.estimate > 1.25);
  const parts = [
    missed.length > 0 && `understates or misses people's differences by ${listed(missed.map((gap) => gap.variable))}`,
    inflated.length > 0 && `exaggerates the differences by ${listed(inflated.map((gap) => gap.variable))}`,
  ].filter(Boolean);
  return parts.length > 0 ? `It ${parts.join(", and ")}.` : null;
}
