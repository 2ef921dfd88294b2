import { asTable, type Data, findColumn, fold, InputError, jsonIn, placeOf } from "@sondage/core";
import { requiredLabels } from "@sondage/stats";
import { factorsIn, type Levels, labelAt, levelsIn } from "../material.ts";
import { recordedScale } from "../read-ratings.ts";
import type { Scale } from "../rubric.ts";

export interface KeyEntry {
  code: string;
  material_id: string;
  levels: Levels;
  text: string | undefined;
  fingerprint: string;
}

export interface Key {
  source: string;
  factors: string[];
  /** By folded code. */
  entries: Map<string, KeyEntry>;
  dimensions?: string[];
  scale?: Scale;
}

/** What is left of a text whatever a spreadsheet does to its quotes, spaces and line breaks. */
export function fingerprintOf(text: string | null | undefined): string {
  return (text ?? "").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

export function readKey(data: Data): Key {
  const table = asTable(data);
  const source = table.source ?? "the key";
  if (!findColumn(table, "original_material_id")) {
    throw new InputError(
      `${source} is not a key: it has no column "original_material_id". Name the file ending in _key.`,
    );
  }
  const [codeAt, idAt] = [requiredLabels(table, "material_id"), requiredLabels(table, "original_material_id")];
  const texts = findColumn(table, "text");
  const factors = factorsIn(table);
  const entries = new Map<string, KeyEntry>();
  const ids = new Set<string>();
  for (const [row, levels] of levelsIn(table, factors).entries()) {
    const [code, material_id] = [codeAt(row), idAt(row)];
    if (levels === null) throw new InputError(`${placeOf(table, row)}: the condition is missing. Restore the key.`);
    if (entries.has(fold(code)) || ids.has(material_id)) {
      const repeated = ids.has(material_id) ? material_id : code;
      throw new InputError(
        `${placeOf(table, row)}: "${repeated}" is in the key twice. Restore the key as it was written.`,
      );
    }
    ids.add(material_id);
    const text = (texts && labelAt(texts, row)) ?? undefined;
    entries.set(fold(code), { code, material_id, levels, text, fingerprint: fingerprintOf(text) });
  }
  const listed = findColumn(table, "dimensions");
  const dimensions = jsonIn((listed && labelAt(listed, 0)) ?? "");
  return {
    source,
    factors,
    entries,
    dimensions: Array.isArray(dimensions) ? dimensions.map(String) : undefined,
    scale: recordedScale(table),
  };
}
