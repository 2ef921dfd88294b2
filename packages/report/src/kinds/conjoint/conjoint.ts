import type { ConjointAnalysis } from "@sondage/conjoint";
import type { Block, Report, Section, Verdict } from "../../document.ts";
import { estimateTable } from "../../estimates.ts";
import { formatCount, formatInterval, formatPercent, formatValue } from "../../format.ts";
import { type HumanComparison, humanSection, humanVerdict } from "./human.ts";
import { logitSections } from "./logit.ts";
import { effectUnit, folded, groupColumns, ifAny, levelChart, meanUnit, pick, testTable } from "./parts.ts";

export type { HumanComparison };

export type Findings = Pick<Report, "verdict" | "facts" | "sections">;

export const notBenchmarked =
  "No human answers were compared: these results describe the model and its prompt, not people.";

export function conjointFindings(
  analysis: ConjointAnalysis,
  options: { synthetic: boolean; comparison?: HumanComparison },
): Findings {
  const { synthetic, comparison } = options;
  const effects = pick(analysis, "amce");
  const choice = analysis.outcome === "choice";
  const errors = effects.find((row) => row.method !== "reference")?.method.toUpperCase();
  const units = analysis.n_clusters === analysis.n_respondents ? "" : ` (${formatCount(analysis.n_clusters)} clusters)`;
  return {
    verdict: (comparison && humanVerdict(analysis, comparison)) ?? largestEffect(analysis, synthetic),
    facts: [
      { label: "Respondents", value: formatCount(analysis.n_respondents) + units },
      { label: "Profiles", value: formatCount(analysis.n_profiles) },
      ...(errors ? [{ label: "Clustered errors", value: errors }] : []),
    ],
    sections: [
      {
        title: "Effects (AMCEs)",
        note: `How much each level changes ${choice ? "the chance that a profile is chosen" : "a profile's rating"}, against its reference and averaged over the other attributes. Lines are 95% intervals.`,
        blocks: [
          levelChart(effects, { unit: effectUnit(analysis), reference: 0 }),
          folded("As a table", effects, effectUnit(analysis)),
        ],
      },
      ...ifAny(comparison?.pairs ?? [], () => humanSection(analysis, comparison!)),
      {
        title: "Marginal means",
        note: `${choice ? "How often the profiles with each level were chosen" : "The mean rating of the profiles with each level"}. These need no reference. The line is the mean of all profiles.`,
        blocks: [
          levelChart(pick(analysis, "marginal_mean"), { unit: meanUnit(analysis), reference: analysis.mean_outcome }),
        ],
      },
      ...logitSections(analysis),
      ...groupColumns(analysis).map((by) => subgroupSection(analysis, by)),
      ...ifAny([...pick(analysis, "irr"), ...pick(analysis, "corrected_amce")], () => reliabilitySection(analysis)),
      checksSection(analysis),
    ],
  };
}

function largestEffect(analysis: ConjointAnalysis, synthetic: boolean): Verdict {
  const [top] = pick(analysis, "amce")
    .filter((row) => (row.p_value ?? 1) < 0.05)
    .toSorted((a, b) => Math.abs(b.estimate!) - Math.abs(a.estimate!));
  const unit = effectUnit(analysis);
  return {
    tone: synthetic ? "caution" : "neutral",
    headline: top
      ? `The largest effect is ${top.term}: ${top.level} against ${top.reference}, ${formatValue(top.estimate, unit)} (${formatInterval(top, unit)})`
      : "No level clearly differs from its reference",
    lines: synthetic ? [notBenchmarked] : [],
  };
}

function subgroupSection(analysis: ConjointAnalysis, by: string): Section {
  const means = pick(analysis, "marginal_mean", by);
  return {
    title: `By ${by}`,
    note: "Marginal means within each group. Compare these, since differences between AMCEs change with the reference level.",
    blocks: [
      levelChart(means, { unit: meanUnit(analysis), reference: analysis.mean_outcome, series: (row) => row.by![by]! }),
      testTable(analysis.tests.filter(({ test, term }) => test.startsWith("subgroup") && term === by)),
      folded(
        `Differences from ${means[0]!.group}`,
        pick(analysis, "marginal_mean_difference", by),
        effectUnit(analysis),
      ),
      folded("AMCEs within each group", pick(analysis, "amce", by), effectUnit(analysis)),
    ],
  };
}

function reliabilitySection(analysis: ConjointAnalysis): Section {
  const corrected = pick(analysis, "corrected_amce");
  const blocks = pick(analysis, "irr").map(
    (irr): Block => ({
      type: "text",
      text: `When a task was repeated, ${formatPercent(irr.estimate)} chose the same profile again (${formatInterval(irr, "percent")}).`,
    }),
  );
  if (corrected.length > 0) {
    const series = ({ quantity }: { quantity: string }) => (quantity === "amce" ? "As measured" : "Corrected");
    blocks.push(
      {
        type: "text",
        muted: true,
        text: "The correction takes inconsistency to be random slips. A liking for one position is not that.",
      },
      levelChart([...pick(analysis, "amce"), ...corrected], { unit: effectUnit(analysis), reference: 0, series }),
    );
  }
  return { title: "Reliability", blocks };
}

function checksSection(analysis: ConjointAnalysis): Section {
  const positions = pick(analysis, "position_mean").map((row) => ({ ...row, level: `Position ${row.level}` }));
  const rows = analysis.frequencies.map(({ attribute, level, count, share, expected_share }) => [
    attribute,
    level,
    formatCount(count),
    formatPercent(share),
    formatPercent(expected_share),
  ]);
  return {
    title: "Tests and checks",
    note: "A small p speaks against the hypothesis. A dash means that there are too few respondents for the test.",
    detail: true,
    blocks: [
      testTable(analysis.tests.filter(({ test }) => !test.startsWith("subgroup"))),
      ...(positions.length > 0 ? [estimateTable(positions, meanUnit(analysis))] : []),
      {
        type: "details",
        title: "How often each level was shown",
        blocks: [{ type: "table", columns: ["Attribute", "Level", "Profiles", "Share", "By design"], rows }],
      },
    ],
  };
}
