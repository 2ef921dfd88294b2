import type { SubgroupFidelity } from "@sondage/instruments";
import type { Block, Grid, IntervalChart, Section } from "../../document.ts";
import { formatCount, formatNumber, formatPercent } from "../../format.ts";

function slopeChart({ gaps }: SubgroupFidelity): IntervalChart {
  return {
    type: "intervals",
    unit: "number",
    reference: 1,
    bars: true,
    axis: "0 misses the differences between groups, 1 has them at their true size, and more exaggerates them.",
    rows: gaps.flatMap(({ variable, slope }) => (slope ? { label: variable, points: [slope] } : [])),
  };
}

function gapTable({ gaps }: SubgroupFidelity): Grid {
  return {
    type: "table",
    columns: ["Variable", "Among people", "Among personas"],
    rows: gaps.map(({ variable, human_gap, panel_gap }) => [
      variable,
      formatPercent(human_gap),
      formatPercent(panel_gap),
    ]),
  };
}

function groupTable({ groups }: SubgroupFidelity): Grid {
  return {
    type: "table",
    columns: [
      "Variable",
      "Group",
      "Personas",
      "Its own personas",
      "The whole panel",
      "An even guess",
      "A perfect panel",
    ],
    rows: groups.map(({ variable, group, n, panel, whole_panel, uniform, noise }) => [
      variable,
      group,
      formatCount(n),
      ...[panel, whole_panel, uniform, noise].map((distance) => formatPercent(distance)),
    ]),
  };
}

/** Whether groups of personas differ as groups of people do. */
export function subgroupSection(subgroups: SubgroupFidelity): Section {
  const chart = slopeChart(subgroups);
  const flat = subgroups.gaps.filter((gap) => !gap.slope).map((gap) => gap.variable);
  const blocks: Block[] = chart.rows.length > 0 ? [chart] : [];
  if (flat.length > 0) {
    blocks.push({ type: "text", muted: true, text: `People differ too little by ${flat.join(", ")} to judge that.` });
  }
  const inflated = "A group's mean distance from the average of all groups. Chance inflates it in small groups.";
  blocks.push({
    type: "details",
    title: "Gaps between groups",
    blocks: [gapTable(subgroups), { type: "text", muted: true, text: inflated }],
  });
  const parity = `SynthBench's P_cond is ${formatNumber(subgroups.p_cond)}, and its P_sub ${formatNumber(subgroups.p_sub)}.`;
  blocks.push({
    type: "details",
    title: "Each group's distance from its people",
    blocks: [groupTable(subgroups), { type: "text", muted: true, text: parity }],
  });
  const note = "Whether groups of personas differ from each other in the way that the same groups of people do.";
  return { title: "Subgroups against people", note, blocks };
}
