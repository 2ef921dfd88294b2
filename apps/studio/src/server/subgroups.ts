import { type Estimate, groupBy } from "@sondage/core";
import { type Block, estimateChart, estimateTable, type Unit } from "@sondage/report";

const UNITS: Record<string, Unit> = { share: "percent", corrected_share: "percent" };
/** The quantities that can be read side by side, with what their axis measures. */
const QUANTITIES: Record<string, string> = {
  share: "Share",
  corrected_share: "Corrected share",
  mean: "Mean",
  corrected_mean: "Corrected mean",
  marginal_mean: "Marginal mean",
};

const splitOf = ({ by = {}, quantity, source }: Estimate): [string, string] | undefined => {
  const parts = Object.entries(by);
  return parts.length === 1 && quantity in QUANTITIES && source !== "human" ? parts[0] : undefined;
};

/** Each attribute that a run's estimates are broken down by, with its levels. */
export function subgroupsIn(estimates: Estimate[]): Record<string, string[]> {
  const splits = groupBy(
    estimates.map(splitOf).filter((split) => split !== undefined),
    ([name]) => name,
  );
  return Object.fromEntries([...splits].map(([name, own]) => [name, [...new Set(own.map(([, level]) => level))]]));
}

/** A card for each item or attribute, with the chosen subgroups side by side. */
export function subgroupBlocks(
  estimates: Estimate[],
  by: string,
  levels: string[],
  wordings: Map<string, string>,
): Block[] {
  const chosen = estimates.filter((row) => splitOf(row)?.[0] === by && levels.includes(row.by![by]!));
  return [...groupBy(chosen, ({ term }) => term)].map(([term, own]) => ({
    type: "card",
    title: wordings.get(term) ?? term,
    blocks: [...groupBy(own, ({ quantity }) => quantity)].flatMap(([quantity, rows]): Block[] => {
      const unit = UNITS[quantity] ?? "number";
      const axis = QUANTITIES[quantity]!;
      return [
        estimateChart(rows, {
          unit,
          axis: `${axis}, with 95% interval`,
          label: (row) => row.level ?? axis,
          series: (row) => row.by![by]!,
        }),
        { type: "details", title: `${axis}: figures and sample sizes`, blocks: [estimateTable(rows, unit)] },
      ];
    }),
  }));
}
