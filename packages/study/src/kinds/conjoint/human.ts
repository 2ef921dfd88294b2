import { compareEstimates } from "@sondage/conjoint";
import type { Analysis } from "@sondage/core";
import type { HumanComparison } from "@sondage/report";

export function compareWithPeople(synthetic: Analysis, human: Analysis, name: string): HumanComparison {
  const comparison = compareEstimates(synthetic.estimates, human.estimates);
  return {
    ...comparison,
    name,
    warnings: [...human.warnings.map((warning) => `In ${name}: ${warning}`), ...comparison.warnings],
  };
}

/** Adds the correlation and slope to the estimates, and the pairs behind them under `human`. */
export function withComparison<A extends Analysis>(
  analysis: A,
  comparison: HumanComparison | undefined,
): A & { human?: HumanComparison } {
  if (!comparison) return analysis;
  const estimates = [...analysis.estimates, ...comparison.estimates];
  return { ...analysis, estimates, warnings: [...analysis.warnings, ...comparison.warnings], human: comparison };
}
