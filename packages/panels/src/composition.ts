import type { Panel, Persona } from "@sondage/core";
import { effectiveSize } from "@sondage/stats";
import { attributeOf } from "./describe.ts";

export interface CompositionRow {
  attribute: string;
  level: string;
  count: number;
  /** The weighted share, among the personas that have the attribute. */
  share: number;
  /** The share in the source or the targets. */
  target: number | null;
}

export interface Composition {
  personas: number;
  /** Independent units: repeats of a source row, and variants of a persona, count once. */
  units: number;
  /** Kish's effective size of those units' weights. */
  effective_size: number;
  rows: CompositionRow[];
}

export function sizesOf(personas: readonly Persona[]): Omit<Composition, "rows"> {
  const units = new Map<string, number>();
  for (const { source_id, weight } of personas) units.set(source_id, (units.get(source_id) ?? 0) + weight);
  return { personas: personas.length, units: units.size, effective_size: effectiveSize(units.values()) };
}

/** Who is in a panel, beside who was meant to be. */
export function panelComposition({ personas, levels, origin }: Panel): Composition {
  const rows = Object.entries(levels).flatMap(([attribute, labels]) => {
    const cells = new Map(labels.map((level) => [level, { count: 0, weight: 0 }]));
    let total = 0;
    for (const { attributes, weight } of personas) {
      const cell = cells.get(String(attributeOf(attributes, attribute) ?? ""));
      if (!cell) continue;
      cell.count++;
      cell.weight += weight;
      total += weight;
    }
    const targets = new Map(Object.hasOwn(origin.margins, attribute) ? Object.entries(origin.margins[attribute]!) : []);
    return [...cells].map(([level, { count, weight }]) => {
      return { attribute, level, count, share: total > 0 ? weight / total : 0, target: targets.get(level) ?? null };
    });
  });
  return { ...sizesOf(personas), rows };
}
