import { type Analysis, type Estimate, fold } from "@sondage/core";
import { sampleCorrelation, sampleCovariance, sampleVariance } from "simple-statistics";
import { UNKNOWN } from "./data/sample.ts";

export interface EstimatePair {
  term: string;
  level: string | null;
  synthetic: Estimate;
  human: Estimate;
}

export interface Comparison extends Analysis {
  pairs: EstimatePair[];
}

/**
 * Sets one quantity's synthetic estimates beside the human ones. The slope is that of human on synthetic: 1 when the
 * effects have the right size, and 0.5 when the personas' are twice too large. Levels share a reference and
 * respondents, so they are not independent, and neither figure has an interval.
 */
export function compareEstimates(
  synthetic: readonly Estimate[],
  human: readonly Estimate[],
  quantity = "amce",
): Comparison {
  const isUsable = (row: Estimate) =>
    row.quantity === quantity && row.group === null && row.estimate !== null && row.method !== "reference";
  const keyOf = ({ term, level, reference }: Estimate) =>
    JSON.stringify([term, level ?? "", reference ?? ""].map(fold));
  const people = new Map(human.filter(isUsable).map((row) => [keyOf(row), row]));
  const personas = synthetic.filter(isUsable);
  const pairs = personas.flatMap((row): EstimatePair[] => {
    const match = people.get(keyOf(row));
    return match
      ? [
          {
            term: row.term,
            level: row.level,
            synthetic: { ...row, source: "synthetic" },
            human: { ...match, source: "human" },
          },
        ]
      : [];
  });
  const warnings: string[] = [];
  if (pairs.length < personas.length) {
    warnings.push(
      `${personas.length - pairs.length} of ${personas.length} synthetic estimates have no human one with the same level and reference.`,
    );
  }
  if (pairs.length < 3)
    return {
      pairs,
      estimates: [],
      warnings: [...warnings, "Comparing with people needs at least three shared estimates."],
    };

  const x = pairs.map((pair) => pair.synthetic.estimate!);
  const y = pairs.map((pair) => pair.human.estimate!);
  const figures: [quantity: string, value: number, method: string][] = [
    ["correlation", sampleCorrelation(x, y), "pearson"],
    ["slope", sampleCovariance(x, y) / sampleVariance(x), "ols, human on synthetic"],
    ["mean_abs_gap", x.reduce((sum, value, index) => sum + Math.abs(value - y[index]!), 0) / x.length, "mean"],
  ];
  const estimates = figures.map(([name, value, method]) => ({
    quantity: name,
    term: quantity,
    level: null,
    group: null,
    ...UNKNOWN,
    estimate: Number.isFinite(value) ? value : null,
    n: pairs.length,
    method,
  }));
  return { pairs, estimates, warnings };
}
