import { type Counts, counted } from "@sondage/core";
import type { Ranking, Robustness } from "@sondage/instruments";
import type { Report, Section, Verdict } from "../document.ts";
import { formatCost, formatInterval, formatPercent, formatValue } from "../format.ts";
import { countsText } from "../run.ts";
import { robustnessSection, robustnessVerdict } from "./robustness.ts";

export interface RunDescription {
  name: string;
  /** What sets it apart from the first run. */
  differs_in: string;
  title: string;
  models: string[];
  seed: number;
  counts: Counts;
  cost_usd: number | null;
}

type NamedRanking = Ranking & { benchmark: string };

function rankingVerdict({ ranked, items, benchmark }: NamedRanking): Verdict {
  const [best, ...rest] = ranked as [Ranking["ranked"][number], ...Ranking["ranked"]];
  const level = rest.filter(({ kind, behind_best }) => kind !== "picked" && behind_best.ci_low! <= 0);
  const guessing = best.kind === "uniform" || level.some(({ kind }) => kind === "uniform");
  return {
    tone: guessing ? "bad" : "neutral",
    headline: guessing
      ? `No set-up clearly beats a uniform guess on ${benchmark}`
      : `Closest to ${benchmark}: ${best.name}`,
    lines: [
      `Over ${counted(items.length, "item")}, "${best.name}" is ${formatPercent(best.estimate)} from people in total variation.`,
      level.length > 0
        ? `These items cannot tell it from: ${level.map(({ name }) => name).join("; ")}.`
        : "It is ahead of every other set-up, blend and guess.",
    ],
  };
}

function rankingSection(ranking: NamedRanking, verdict: Verdict[]): Section {
  const { ranked, weights } = ranking;
  const blend = weights.map(({ setup, weight }) => `${setup} ${formatPercent(weight, 0)}`).join(", ");
  return {
    title: "Ranking against people",
    note:
      "Total variation is the share of answers that would have to change to match people; lower is closer. Whatever is fitted or " +
      "picked is scored on each item in turn, without having seen it. The intervals treat the items as a sample of questions.",
    blocks: [
      ...verdict.map((each) => ({ type: "callout" as const, ...each })),
      {
        type: "table",
        columns: ["Set-up", "Total variation", "95% interval", "Behind the best", "95% interval"],
        rows: ranked.map((row, place) => [
          row.name,
          formatPercent(row.estimate),
          formatInterval(row, "percent"),
          ...(place === 0
            ? ["", ""]
            : [formatValue(row.behind_best.estimate, "points"), formatInterval(row.behind_best, "points")]),
        ]),
      },
      { type: "text", text: `Blend weights for new questions, fitted on all the items: ${blend}.` },
      {
        type: "text",
        muted: true,
        text: "The best row flatters itself, since it won on these items. Expect the picked set-up's figure on new ones. A blend also gains from having more answers.",
      },
    ],
  };
}

/** Saved runs, side by side. */
export function comparisonReport(
  comparison: Robustness & { runs: RunDescription[]; ranking: NamedRanking | null },
): Omit<Report, "source" | "warnings"> {
  const { runs, ranking, compared } = comparison;
  const verdicts = [
    ...(compared.length > 0 ? [robustnessVerdict(comparison)] : []),
    ...(ranking ? [rankingVerdict(ranking)] : []),
  ];
  const listing: Section = {
    title: "The runs",
    blocks: [
      {
        type: "table",
        columns: ["Run", "Differs in", "Model", "Seed", "Answers", "Cost"],
        rows: runs.map((run, index) => [
          ...[run.name, index === 0 ? "" : run.differs_in, run.models.join(", "), String(run.seed)],
          countsText(run.counts),
          formatCost(run.cost_usd),
        ]),
      },
    ],
  };
  return {
    title: runs[0]!.title,
    kind: "Comparison of runs",
    verdict: verdicts[0],
    sections: [
      listing,
      ...(ranking ? [rankingSection(ranking, verdicts.slice(1))] : []),
      ...(compared.length > 0 ? [robustnessSection(comparison)] : []),
    ],
  };
}
