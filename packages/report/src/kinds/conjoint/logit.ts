import type { ConjointAnalysis } from "@sondage/conjoint";
import type { Section } from "../../document.ts";
import { estimateChart, estimateTable } from "../../estimates.ts";
import { ifAny, levelChart, pick } from "./parts.ts";

/** What the conditional logit gives: importance, willingness to pay, shares, and the utilities behind them. */
export function logitSections(analysis: ConjointAnalysis): Section[] {
  const importance = pick(analysis, "importance").toSorted((a, b) => b.estimate! - a.estimate!);
  const wtp = pick(analysis, "wtp").map((row) =>
    row.method.includes("outside") ? { ...row, level: `${row.level} (outside the tested range)` } : row,
  );
  const shares = pick(analysis, "market_share");
  const worths = pick(analysis, "part_worth");
  const slopes = pick(analysis, "price_slope");
  const others = [
    ...slopes.map((row) => ({ ...row, term: `One unit of ${row.term}` })),
    ...pick(analysis, "none_utility").map((row) => ({ ...row, term: "Choosing none" })),
  ].map((row) => ({ ...row, quantity: "part_worth" }));
  const unit = analysis.logit?.price_unit;
  return [
    ...ifAny(importance, () => ({
      title: "Importance",
      note: "Each attribute's range of utility, as a share of all the ranges. It depends on the levels that were tested.",
      blocks: [estimateChart(importance, { unit: "percent", bars: true })],
    })),
    ...ifAny(wtp, () => ({
      title: "Willingness to pay",
      note: `The rise in price that would just offset each level against its reference, in ${unit ?? "the units of the price"}.`,
      blocks: [levelChart(wtp, { unit: "number", reference: 0, axis: `Equivalent change in ${slopes[0]!.term}` })],
    })),
    ...ifAny(shares, () => ({
      title: "Simulated shares",
      note: "The share of choices that each product would take if only these were offered, and everyone knew of them.",
      blocks: [estimateChart(shares, { unit: "percent", bars: true })],
    })),
    ...ifAny([...worths, ...others], () => ({
      title: "Part-worths",
      note: "Utilities from a conditional logit, with clustered errors.",
      detail: true,
      blocks: [
        levelChart(worths, { unit: "number", reference: 0, axis: "Utility" }),
        ...(others.length > 0 ? [estimateTable(others)] : []),
      ],
    })),
  ];
}
