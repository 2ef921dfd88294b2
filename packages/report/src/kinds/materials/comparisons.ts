import { type Estimate, groupBy } from "@sondage/core";
import type { MaterialsResults, TierComparison } from "@sondage/materials";
import type { Block, Section } from "../../document.ts";
import { formatCount, formatInterval, formatNumber } from "../../format.ts";

const MOST_POINTS = 500;

const figures = (row: Estimate): string[] => [formatNumber(row.estimate), formatInterval(row, "number")];

/** Model ratings against people's. `people` is what the report calls them. */
export function tiersSection({ estimates, per_text }: Omit<TierComparison, "warnings">, people: string): Section[] {
  if (per_text.length === 0) return [];
  const measures = new Map<string, (row: Estimate) => string>([
    ["correlation", () => "Correlation over texts"],
    ["bias", () => "Mean rating, models higher by"],
    ["margin_difference", (row) => `Margin of ${row.level} over ${row.reference}, models higher by`],
  ]);
  const rows = estimates
    .filter((row) => measures.has(row.quantity) && row.group === null)
    .map((row) => [row.term, measures.get(row.quantity)!(row), ...figures(row), formatCount(row.n)]);
  const series = [...groupBy(per_text, (each) => each.dimension)].map(([name, own]) => ({
    name,
    points: own.slice(0, MOST_POINTS).map((each) => ({ x: each.human, y: each.synthetic, label: each.material_id })),
  }));
  const blocks: Block[] = [
    {
      type: "xy",
      x: { label: people, unit: "number" },
      y: { label: "Model raters", unit: "number" },
      series,
      diagonal: true,
    },
    { type: "table", columns: ["Dimension", "Measure", "Estimate", "95% interval", "Texts"], rows },
  ];
  const note =
    "On the texts that both rated. Each point is one text's mean rating, and differences are in scale points.";
  return [{ title: `Model raters beside ${people.toLowerCase()}`, note, blocks }];
}

export function generatorsSection({ generators, estimates }: MaterialsResults): Section[] {
  if (generators.length === 0) return [];
  const blocks: Block[] = [
    {
      type: "table",
      columns: ["Model", "Texts", "Need attention"],
      rows: generators.map((each) => [each.generator, formatCount(each.n_texts), formatCount(each.n_attention)]),
    },
  ];
  const rows = estimates
    .filter((row) => row.by?.generator !== undefined)
    .map((row) => {
      const measure = row.quantity === "margin" ? "Margin" : `Margin less that of ${row.reference}`;
      return [`${row.level}, on ${row.term}`, row.by!.generator!, measure, ...figures(row)];
    });
  if (rows.length > 0)
    blocks.push({ type: "table", columns: ["Target", "Model", "Measure", "Estimate", "95% interval"], rows });
  return [{ title: "The writing models compared", blocks }];
}
