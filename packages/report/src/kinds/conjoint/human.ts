import type { Comparison, ConjointAnalysis } from "@sondage/conjoint";
import { counted } from "@sondage/core";
import type { Section, Verdict } from "../../document.ts";
import { formatNumber, formatValue } from "../../format.ts";
import { effectUnit, levelChart, pick } from "./parts.ts";

/** A comparison with people, and what to call their study. */
export type HumanComparison = Comparison & { name: string };

export function humanVerdict(analysis: ConjointAnalysis, comparison: HumanComparison): Verdict | undefined {
  const [correlation, slope, gap] = ["correlation", "slope", "mean_abs_gap"].map(
    (quantity) => pick(comparison, quantity)[0]?.estimate,
  );
  if (typeof correlation !== "number" || typeof slope !== "number") return undefined;
  const opposed = comparison.pairs.filter(({ synthetic, human }) => synthetic.estimate! * human.estimate! < 0);
  return {
    tone: correlation < 0.5 ? "bad" : "caution",
    headline: `The effects correlate ${formatNumber(correlation)} with those of ${comparison.name}, with a slope of ${formatNumber(slope)}`,
    lines: [
      "The slope is that of human on synthetic effects: 1 means the right size, and 0.5 that the personas' are twice too large.",
      `Over ${counted(comparison.pairs.length, "effect")}, the mean gap is ${formatValue(gap, effectUnit(analysis)).replace("+", "")}, and the sign differs for ${opposed.length}. ` +
        "Sampling error on either side lowers the correlation, and agreement here does not vouch for other attributes.",
    ],
  };
}

export function humanSection(analysis: ConjointAnalysis, { pairs, name }: HumanComparison): Section {
  const unit = effectUnit(analysis);
  const points = pairs.map(({ term, level, synthetic, human }) => ({
    x: synthetic.estimate!,
    y: human.estimate!,
    label: `${term}: ${level}`,
  }));
  return {
    title: "Beside people",
    note: `Each effect among the personas and in ${name}, against the same reference.`,
    blocks: [
      levelChart(
        pairs.flatMap(({ synthetic, human }) => [synthetic, human]),
        { unit, reference: 0, series: (row) => (row.source === "human" ? "Human" : "Synthetic") },
      ),
      {
        type: "xy",
        x: { label: "Synthetic effect", unit },
        y: { label: "Human effect", unit },
        series: [{ name: "Levels", points }],
        diagonal: true,
      },
    ],
  };
}
