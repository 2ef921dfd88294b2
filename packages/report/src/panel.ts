import { counted, type PanelOrigin } from "@sondage/core";
import type { Composition } from "@sondage/panels";
import type { Block, IntervalChart, Section } from "./document.ts";
import { formatCount } from "./format.ts";

const MAX_ROWS = 150;

export function compositionChart({ rows }: Composition): IntervalChart {
  const compared = rows.some((row) => row.target !== null);
  return {
    type: "intervals",
    unit: "percent",
    bars: true,
    series: compared ? ["Panel", "Source or target"] : undefined,
    rows: rows.slice(0, MAX_ROWS).map(({ attribute, level, share, target }) => ({
      heading: attribute,
      label: level,
      points: [{ estimate: share }, ...(target === null ? [] : [{ estimate: target, series: "Source or target" }])],
    })),
  };
}

/** Who answered: where the panel came from, its make-up and a few of its personas. */
export function panelSection(origin: PanelOrigin, composition: Composition, samples: string[]): Section {
  const { personas, units, effective_size } = composition;
  const size =
    Math.round(effective_size) < personas
      ? ` They count as ${counted(units, "independent unit")}, with an effective size of ${formatCount(effective_size)}.`
      : "";
  const blocks: Block[] = [{ type: "text", text: origin.description + size }];
  if (origin.credit) blocks.push({ type: "text", text: origin.credit, muted: true });
  if (composition.rows.length > 0)
    blocks.push({ type: "details", title: "Composition", blocks: [compositionChart(composition)] });
  blocks.push({
    type: "details",
    title: "Sample personas",
    blocks: samples.map((text) => ({ type: "verbatim", text })),
  });
  return { title: "The panel", detail: true, blocks };
}
