import {
  asTable,
  type Column,
  cellAt,
  type Data,
  findColumn,
  fold,
  getColumn,
  InputError,
  placeOf,
  type Row,
  range,
  type Status,
  type Table,
} from "@sondage/core";

/** Pairs of conditions are compared, so their number is bounded. */
export const MAX_CONDITIONS = 256;

/** A level of each factor. */
export type Levels = Record<string, string>;

/** How a generated text came about. */
export interface Provenance {
  status: Status;
  /** The model as the study names it, and as its provider did. */
  generator: string;
  served_model: string | null;
  version: number;
  replicate: number;
  system: string | null;
  prompt: string;
  /** The reply as received, also when it could not be used. */
  response_text: string | null;
  /** 0 for a first draft. A later one names the text that it `replaces`, and the `reason`. */
  revision: number;
  replaces: string | null;
  reason: string | null;
}

export interface Material {
  material_id: string;
  /** `null` when any of its levels is missing. */
  levels: Levels | null;
  text: string | null;
  provenance?: Provenance;
}

/** A material that can be checked and rated. */
export interface LabelledText extends Material {
  levels: Levels;
  text: string;
}

export interface MaterialSet {
  factors: string[];
  materials: Material[];
}

export interface MaterialColumns {
  /** The column of condition labels, or one column per factor. By default `condition`. */
  condition?: string | readonly string[];
  /** By default `text`. */
  text?: string;
  /** By default `material_id` or `id`; without either, texts are numbered from `m0001`. */
  id?: string;
}

export const isLabelledText = (material: Material): material is LabelledText =>
  material.levels !== null && material.text !== null;

/** The label of a cell: `moral / expert`. */
export function conditionOf(levels: Levels, factors: readonly string[]): string {
  return factors.map((factor) => levels[factor]).join(" / ");
}

/** The columns that place a row in the design: `condition`, then one per factor. */
export function designColumns(levels: Levels | null, factors: readonly string[]): Row {
  const own = factors.map((factor) => [factor, levels?.[factor] ?? null]);
  return { condition: levels && conditionOf(levels, factors), ...Object.fromEntries(own) };
}

export function labelAt(column: Column, row: number): string | null {
  return String(cellAt(column, row) ?? "").trim() || null;
}

/** The factors of a table: those named, or else the columns after `condition` that spell it out, or else itself. */
export function factorsIn(table: Table, named?: string | readonly string[]): string[] {
  if (named !== undefined) return [...new Set([named].flat().map((name) => getColumn(table, name).name))];
  const condition = getColumn(table, "condition");
  const following = table.columns.slice(table.columns.indexOf(condition) + 1);
  const labelled = range(table.length).filter((row) => levelAt(condition, row) !== null);
  if (labelled.length === 0) return [condition.name];
  const spellsOut = (columns: Column[]): boolean =>
    labelled.every((row) => columns.map((column) => labelAt(column, row)).join(" / ") === labelAt(condition, row));
  const prefixes = following.slice(0, 12).map((_, i) => following.slice(0, i + 1));
  return (prefixes.find(spellsOut) ?? [condition]).map((column) => column.name);
}

/** R writes a missing label as `NA`, which must not become a condition. */
function levelAt(column: Column, row: number): string | null {
  const label = labelAt(column, row);
  return label === "NA" || label === "#N/A" ? null : label;
}

/** Each row's levels. Labels that differ only in case or spacing are one level, spelt as it first was. */
export function levelsIn(table: Table, factors: readonly string[]): (Levels | null)[] {
  const columns = factors.map((name) => ({
    name,
    column: getColumn(table, name),
    spellings: new Map<string, string>(),
  }));
  const cells = new Map<string, Levels | null>();
  const levelsAt = (labels: (string | null)[]): Levels | null => {
    if (labels.includes(null)) return null;
    const entries = columns.map(({ name, spellings }, i) => {
      const folded = fold(labels[i]!);
      if (!spellings.has(folded)) spellings.set(folded, labels[i]!);
      return [name, spellings.get(folded)!];
    });
    return Object.fromEntries(entries);
  };
  const rows = range(table.length).map((row) => {
    const labels = columns.map(({ column }) => levelAt(column, row));
    const key = JSON.stringify(labels);
    if (!cells.has(key)) cells.set(key, levelsAt(labels));
    return cells.get(key) ?? null;
  });
  const count = new Set([...cells.values()].flatMap((levels) => (levels ? conditionOf(levels, factors) : []))).size;
  if (count > MAX_CONDITIONS) {
    throw new InputError(
      `${table.source ?? "The table"} has ${count} conditions in "${factors.join('", "')}", and the limit is ` +
        `${MAX_CONDITIONS}. Name the column that holds the condition, and not an id.`,
    );
  }
  return rows;
}

/** Anyone's texts, from a table with a row for each. */
export function readMaterials(data: Data, columns: MaterialColumns = {}): MaterialSet {
  const table = asTable(data);
  if (table.length === 0) throw new InputError(`${table.source ?? "The table"} holds no texts.`);
  const factors = factorsIn(table, columns.condition);
  const text = getColumn(table, columns.text ?? "text");
  const ids = columns.id ? getColumn(table, columns.id) : (findColumn(table, "material_id") ?? findColumn(table, "id"));
  const seen = new Set<string>();
  const materials = levelsIn(table, factors).map((levels, row) => {
    const material_id = ids ? labelAt(ids, row) : `m${String(row + 1).padStart(4, "0")}`;
    if (material_id === null || seen.has(material_id)) {
      const fault = material_id === null ? "is empty" : `repeats "${material_id}"`;
      throw new InputError(`${placeOf(table, row)}: column "${ids?.name}" ${fault}. Give each text an id of its own.`);
    }
    seen.add(material_id);
    return { material_id, levels, text: levelAt(text, row) };
  });
  return { factors, materials };
}

/** A row for each text, which `readMaterials` reads back. */
export function materialRows({ factors, materials }: MaterialSet): Row[] {
  return materials.map(({ material_id, levels, text, provenance }) => ({
    material_id,
    ...designColumns(levels, factors),
    text,
    ...provenance,
  }));
}
