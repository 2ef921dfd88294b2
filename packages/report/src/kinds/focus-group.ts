import { counted, type Estimate, groupBy } from "@sondage/core";
import type { ExperimentResult, FocusGroupAnalysis, FocusGroupResult } from "@sondage/focus-group";
import type { Block, Grid, Report, Section, Verdict } from "../document.ts";
import { formatCount, formatInterval, formatNumber, formatP, formatValue } from "../format.ts";
import { participationSection, themeSections, transcriptFacts, transcriptSections, turnsBlock } from "./transcript.ts";

const find = (rows: Estimate[], quantity: string, level: string | null = null) =>
  rows.find((row) => row.quantity === quantity && row.level === level);

function withInterval(row: Estimate | undefined): string {
  const value = formatNumber(row?.estimate);
  return row && row.ci_low !== null ? `${value} (${formatNumber(row.ci_low)} to ${formatNumber(row.ci_high)})` : value;
}

function stanceTable(estimates: Estimate[]): Grid {
  const byGroup = groupBy(estimates, (row) => row.by?.group);
  const rows = [...byGroup].map(([group = byGroup.size > 1 ? "All groups" : "The group", own]) => {
    const change = (quantity: string) =>
      ["before", "after"].map((level) => formatNumber(find(own, quantity, level)?.estimate, 1)).join(" → ");
    return [
      group,
      change("stance"),
      change("stance_spread"),
      withInterval(find(own, "stance_shift")),
      withInterval(find(own, "conformity")),
    ];
  });
  return { type: "table", columns: ["", "Agreement", "Spread", "Shift", "Conformity"], rows };
}

function stanceSections({ estimates }: FocusGroupAnalysis): Section[] {
  const stances = estimates.filter((row) => !row.quantity.startsWith("replay_"));
  const blocks = [...groupBy(stances, (row) => row.term)].map(
    ([title, own]): Block => ({ type: "card", title, blocks: [stanceTable(own)] }),
  );
  const note =
    "Rated in private from 1 to 7, before and after. Conformity is how many points nearer people ended to where the " +
    "others began, beyond what asking twice does. The 95% intervals are across groups, so they need two or more.";
  return blocks.length > 0 ? [{ title: "Private stances", note, blocks }] : [];
}

function experimentCard({ id, original, text, replays }: ExperimentResult, estimates: Estimate[]): Block {
  const own = estimates.filter((row) => row.quantity.startsWith("replay_") && row.term === id);
  const rows = [...groupBy(own, (row) => row.level!)].map(([outcome, [first, changed, effect]]) => [
    outcome,
    ...[first!, changed!, effect!].map((row) => formatValue(row.estimate, "number")),
    formatInterval(effect!, "number"),
    formatP(effect!.p_value),
  ]);
  const samples = replays.slice(0, 2).map(({ arm, turns }): Block => {
    const distinct = turns.map((turn) => ({ ...turn, id: `${id}-${arm}-${turn.id}` }));
    return { type: "details", title: `The first replay: ${arm}`, blocks: [turnsBlock(distinct)] };
  });
  const quotes = [
    { text: original.text, speaker: `${original.speaker}, turn ${original.number}, original`, turn: original.id },
    { text, speaker: "changed" },
  ];
  return {
    type: "card",
    title: id,
    note: `${counted(replays.length / 2, "replay")} of each version.`,
    blocks: [
      { type: "quotes", quotes },
      { type: "table", columns: ["Outcome", "Original", "Changed", "Difference", "95% interval", "p"], rows },
      ...samples,
    ],
  };
}

function experimentSections({ experiments }: FocusGroupResult, { estimates }: FocusGroupAnalysis): Section[] {
  const note =
    "One message was changed and the talk replayed. The intervals cover replays of this one group on this model.";
  const blocks = experiments.map((experiment) => experimentCard(experiment, estimates));
  return blocks.length > 0 ? [{ title: "What if", note, blocks }] : [];
}

function guideSection({ groups }: FocusGroupResult, { coverage }: FocusGroupAnalysis): Section {
  const rows = [...groupBy(coverage, (row) => row.round).values()].map((own) => [
    own[0]!.question,
    ...own.map((row) => (row.asked ? formatCount(row.speakers) : "not reached")),
  ]);
  const table: Grid = { type: "table", columns: ["People who answered", ...groups.map((group) => group.label)], rows };
  const seats = groups.map(({ label, participants }): Block => {
    const items = participants.map(({ name, persona }) => `${name}: ${persona.text}`);
    return { type: "details", title: `Who sat in ${label}`, blocks: [{ type: "list", items }] };
  });
  return { title: "The guide and the groups", detail: true, blocks: [table, ...seats] };
}

function verdictOn({ synthesis, estimates }: FocusGroupAnalysis): Verdict {
  const [top] = synthesis?.themes ?? [];
  const pulled = estimates.filter((row) => row.quantity === "conformity" && !row.group && (row.ci_low ?? 0) > 0);
  return {
    tone: "neutral",
    headline: top?.personas
      ? `The most widely voiced theme was "${top.name}" (${top.personas} of ${synthesis!.n_personas} who spoke)`
      : "A simulated discussion",
    lines: [
      "Use it to sharpen a guide and to gather hypotheses. It does not show what people think, or how many think it.",
      ...pulled.map(
        (row) => `Participants conformed on "${row.term}", so their agreement there is partly the room's doing.`,
      ),
    ],
  };
}

export function focusGroupReport(
  result: FocusGroupResult,
  analysis: FocusGroupAnalysis,
): Pick<Report, "verdict" | "facts" | "sections"> {
  if (result.groups.length === 0) return { sections: [] };
  return {
    verdict: verdictOn(analysis),
    facts: transcriptFacts(analysis),
    sections: [
      ...themeSections(analysis, result.groups),
      ...stanceSections(analysis),
      ...experimentSections(result, analysis),
      { ...participationSection(analysis, result.groups), detail: true },
      guideSection(result, analysis),
      ...transcriptSections(result.groups),
    ],
  };
}
