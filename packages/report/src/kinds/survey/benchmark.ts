import type { Analysis, Estimate } from "@sondage/core";
import type { Benchmark as Analysed } from "@sondage/instruments";
import type { Block, Fact, Section, Tone, Verdict } from "../../document.ts";
import { formatCount } from "../../format.ts";
import { type Correction, correctionVerdict } from "./correction.ts";
import { baselineCard, itemDistanceCard } from "./fidelity.ts";
import { subgroupSection } from "./subgroups.ts";

type Benchmark = Omit<Analysed, keyof Analysis>;

/** With fewer options than this, the items' own charts say it all. */
const LEAST_PLOTTED = 10;

function toneOf({ verdict, fidelity, leaks }: Benchmark): Tone {
  if (verdict.outcome === "did_not_beat") return "bad";
  const clear = verdict.outcome === "beat" && (fidelity?.overall.over_blind?.outcome ?? "beat") === "beat";
  return clear && leaks.length === 0 ? "good" : "caution";
}

/** How far a survey can be trusted, from whatever evidence about people it has. */
export function trustVerdict(benchmark: Benchmark, correction: Correction | null): Verdict {
  const { headline, lines } = benchmark.verdict;
  if (!correction) return { tone: toneOf(benchmark), headline, lines };
  const corrected = correctionVerdict(correction);
  if (benchmark.state === "none") return corrected;
  return { tone: toneOf(benchmark), headline, lines: [...lines, [corrected.headline, ...corrected.lines].join(" ")] };
}

export function benchmarkFacts({ state, items_covered, items_total }: Benchmark): Fact[] {
  if (state === "none") return [];
  return [
    { label: "Benchmark covers", value: `${formatCount(items_covered)} of ${formatCount(items_total)} closed items` },
  ];
}

/** People's shares in the common shape, to be drawn beside the panel's. */
export function humanEstimates({ table }: Benchmark): Estimate[] {
  return table.map(({ item_id, response, share_human, human_n, human_ci_low, human_ci_high }) => ({
    ...{ quantity: "share", term: item_id, level: response, group: null, source: "human" },
    ...{ estimate: share_human, std_error: null, ci_low: human_ci_low, ci_high: human_ci_high },
    ...{ n: human_n ?? 0, method: "wilson" },
  }));
}

function scatterSections({ table }: Benchmark): Section[] {
  const points = table.flatMap(({ item_id, response, share_human: x, share_panel: y }) =>
    y === null ? [] : { x, y, label: `${item_id}: ${response}` },
  );
  if (points.length < LEAST_PLOTTED) return [];
  const chart: Block = {
    type: "xy",
    diagonal: true,
    x: { label: "People", unit: "percent" },
    y: { label: "Panel", unit: "percent" },
    series: [{ name: "Option", points }],
  };
  const note =
    "Each dot is one option's share. On the dashed line the two agree; above it, the panel chose it too often.";
  return [{ title: "Every option at a glance", note, blocks: [chart] }];
}

export function benchmarkSections(benchmark: Benchmark): Section[] {
  const { name, fidelity, subgroups } = benchmark;
  const sections: Section[] = [];
  if (fidelity) {
    const byItem = fidelity.items.length > 1 ? [itemDistanceCard(fidelity)] : [];
    sections.push({
      title: "The panel against people",
      note: `Compared with ${name}. Lines are 95% intervals, and hold for these questions only.`,
      blocks: [baselineCard(fidelity), ...byItem],
    });
  }
  return [...sections, ...scatterSections(benchmark), ...(subgroups ? [subgroupSection(subgroups)] : [])];
}
