import type { Advantage, Bounded, Fidelity, MeasureName, Outcome, Score } from "@sondage/instruments";
import type { Block, Card, Grid, IntervalChart } from "../../document.ts";
import { formatCount, formatInterval, formatNumber, formatValue } from "../../format.ts";

const SOURCES: [keyof Score, string][] = [
  ["panel", "The panel"],
  ["uniform", "An even guess"],
  ["blind", "A question-blind guess"],
  ["noise", "A perfect panel"],
];

const MEASURES: Record<MeasureName, string> = {
  total_variation: "Total variation (best 0)",
  jensen_shannon: "Jensen–Shannon divergence (best 0)",
  ordinal_distance: "Ordinal distance (best 0)",
  rank_agreement: "Rank agreement (best 1)",
  spread_ratio: "Spread ratio (best 1)",
  parity: "SynthBench parity, without its refusal part (best 1)",
};

/** The worst first. */
const OUTCOMES: Record<Outcome, string> = {
  did_not_beat: "Worse than an even guess",
  cannot_tell: "Cannot be told from an even guess",
  beat: "Better than an even guess",
};

const AXIS = "Share of answers that would have to change to match people. Less is better.";

function figure(value: Bounded | null): string {
  if (!value) return "–";
  const [estimate, low, high] = [value.estimate, value.ci_low, value.ci_high].map((each) => formatNumber(each));
  return low === high ? estimate! : `${estimate} (${low} to ${high})`;
}

const lead = (advantage: Advantage | null): string =>
  advantage ? `${formatValue(advantage.estimate, "points")} (${formatInterval(advantage, "points")})` : "–";

function measureTable({ overall }: Fidelity): Grid {
  return {
    type: "table",
    columns: ["Measure (95% interval)", ...SOURCES.map(([, label]) => label)],
    rows: (Object.entries(overall.scores) as [MeasureName, Score][]).map(([name, score]) => [
      MEASURES[name],
      ...SOURCES.map(([source]) => figure(score[source])),
    ]),
  };
}

/** The panel's distance from people beside what no knowledge, and perfect knowledge, would give. */
export function baselineCard(fidelity: Fidelity): Card {
  const score = fidelity.overall.scores.total_variation;
  const rows = SOURCES.flatMap(([source, label]) => (score[source] ? { label, points: [score[source]] } : []));
  const blind = score.blind
    ? " A question-blind guess uses the typical shape of people's answers to the other items."
    : "";
  return {
    type: "card",
    title: "Distance from people",
    note: `An even guess gives each option the same share.${blind} A perfect panel of this size differs from people by chance alone.`,
    blocks: [
      { type: "intervals", unit: "percent", bars: true, rows, axis: AXIS },
      { type: "details", title: "All measures", blocks: [measureTable(fidelity)] },
    ],
  };
}

function itemTable({ items }: Fidelity): Grid {
  const others = ["jensen_shannon", "ordinal_distance", "rank_agreement", "spread_ratio", "parity"] as const;
  return {
    type: "table",
    columns: ["Item", "n", "Lead over an even guess", "Jensen–Shannon", "Ordinal", "Rank", "Spread", "Parity"],
    rows: items.map(({ item_id, n, over_uniform, scores }) => [
      item_id,
      formatCount(n),
      lead(over_uniform),
      ...others.map((name) => formatNumber(scores[name]?.panel.estimate)),
    ]),
  };
}

/** Where the panel failed: each item's distance, the worst first. */
export function itemDistanceCard(fidelity: Fidelity): Card {
  const sources = SOURCES.filter(([source]) => source !== "blind");
  const distance = (item: Fidelity["items"][number]) => item.scores.total_variation;
  const order = Object.keys(OUTCOMES);
  const items = fidelity.items.toSorted(
    (a, b) =>
      order.indexOf(a.over_uniform.outcome) - order.indexOf(b.over_uniform.outcome) ||
      distance(b).panel.estimate - distance(a).panel.estimate,
  );
  const chart: IntervalChart = {
    type: "intervals",
    unit: "percent",
    reference: 0,
    axis: AXIS,
    series: sources.map(([, label]) => label),
    rows: items.map((item) => ({
      heading: OUTCOMES[item.over_uniform.outcome],
      label: item.item_id,
      points: sources.map(([source, series]) =>
        source === "panel"
          ? { ...distance(item).panel, series }
          : { estimate: distance(item)[source]!.estimate, series },
      ),
    })),
  };
  const blocks: Block[] = [chart, { type: "details", title: "All measures, by item", blocks: [itemTable(fidelity)] }];
  return { type: "card", title: "Distance by item", blocks };
}
