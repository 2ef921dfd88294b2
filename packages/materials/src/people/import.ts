import {
  asTable,
  type Column,
  checked,
  counted,
  type Data,
  findColumn,
  fold,
  getColumn,
  InputError,
  parseNumber,
  placeOf,
  range,
  type Table,
} from "@sondage/core";
import { labelAt } from "../material.ts";
import type { Rating, RatingSet } from "../rating.ts";
import { repeatGuard } from "../read-ratings.ts";
import { DEFAULT_SCALE, dimensionsSchema, type Scale, scaleSchema } from "../rubric.ts";
import { fingerprintOf, type Key, type KeyEntry, readKey } from "./key.ts";

export interface ImportOptions {
  /** By default those in the key, or else every column but `material_id`, `text` and `rater`. */
  dimensions?: readonly string[];
  /** By default the key's, or else 1 to 7. */
  scale?: Scale;
}

/** A cell that holds something, but no rating. */
export interface CellProblem {
  place: string;
  dimension: string;
  typed: string;
  kind: "unreadable" | "out_of_range";
}

export interface ImportedRatings extends RatingSet {
  counts: { valid: number; blank: number; unreadable: number; out_of_range: number };
  problems: CellProblem[];
}

interface SheetRow {
  row: number;
  entry: KeyEntry;
  rater: string;
}

/** Filled sheets, with their ids and conditions restored. A cell that cannot be used becomes `null`, and is named. */
export function importRatings(sheets: readonly Data[], keyData: Data, options: ImportOptions = {}): ImportedRatings {
  if (sheets.length === 0) throw new InputError("Give at least one filled sheet.");
  const key = readKey(keyData);
  const tables = sheets.map(asTable);
  const scale = checked(scaleSchema, options.scale ?? key.scale ?? DEFAULT_SCALE, "The scale");
  const dimensions = options.dimensions ?? key.dimensions ?? ratedColumns(tables[0]!);
  checked(dimensionsSchema, Object.fromEntries(dimensions.map((name) => [name, name])), "The dimensions");

  const counts = { valid: 0, blank: 0, unreadable: 0, out_of_range: 0 };
  const [ratings, problems, warnings]: [Rating[], CellProblem[], string[]] = [[], [], []];
  const refuseRepeat = repeatGuard();
  for (const [index, table] of tables.entries()) {
    const columns = dimensions.map((dimension) => ({ dimension, column: ratingColumn(table, dimension) }));
    const [name, validBefore] = [table.source ?? `sheet ${index + 1}`, counts.valid];
    for (const { row, entry, rater } of sheetRows(table, name, key, warnings)) {
      for (const { dimension, column } of columns) {
        const typed = labelAt(column, row);
        const found = readCell(typed, scale);
        const place = placeOf(table, row);
        const rating = { material_id: entry.material_id, levels: entry.levels, rater, dimension, text: entry.text };
        ratings.push({ ...rating, rating: typeof found === "number" ? found : null, response_text: typed });
        refuseRepeat(ratings.at(-1)!, place);
        counts[typeof found === "number" ? "valid" : found]++;
        if (typeof found === "number" || found === "blank") continue;
        problems.push({ place, dimension, typed: typed!, kind: found });
        const fault = found === "unreadable" ? "is not a number" : `is not on the scale of ${scale.join(" to ")}`;
        warnings.push(`${place}, column "${column.name}": "${typed}" ${fault}, and counts as missing.`);
      }
    }
    if (counts.valid === validBefore) warnings.push(`${name} holds no rating. Is it the copy that was filled in?`);
  }
  if (ratings.length === 0)
    throw new InputError("No sheet has a row for any text. Name the copies that were filled in.");
  // In the key's order, so that the result does not depend on how a coder sorted the sheet.
  const order = new Map([...key.entries.values()].map((entry, i) => [entry.material_id, i]));
  ratings.sort((a, b) => order.get(a.material_id)! - order.get(b.material_id)!);
  return { factors: key.factors, scale, ratings, counts, problems, warnings };
}

function ratedColumns(table: Table): string[] {
  const fixed = ["material_id", "text", "rater"].map((name) => findColumn(table, name));
  return table.columns.filter((column) => !fixed.includes(column)).map((column) => column.name);
}

/** Coders add reminders to headings, as in "warmth (1-7)". One such column is taken, but never "warmth (notes)". */
function ratingColumn(table: Table, dimension: string): Column {
  const bare = (name: string) => fold(name).replace(/[\s:([]+-?\d+\s*(-|–|to)\s*\d+[)\]]?$/, "");
  const annotated = table.columns.filter(({ name }) => bare(name) === fold(dimension));
  return annotated.length === 1 ? annotated[0]! : getColumn(table, dimension);
}

function readCell(typed: string | null, [low, high]: Scale): number | "blank" | CellProblem["kind"] {
  // A comma is a decimal sign whatever the separator, except before three digits, where it may mark thousands.
  const plain = (typed ?? "").normalize("NFKC").replace(/^'/, "");
  const value = parseNumber(plain, !/,\d{3}$/.test(plain));
  if (value === undefined) return "unreadable";
  if (Number.isNaN(value)) return "blank";
  return value < low || value > high ? "out_of_range" : value;
}

/** The rows that belong to a text, each with its key entry and its rater. */
function sheetRows(table: Table, name: string, key: Key, warnings: string[]): SheetRow[] {
  const codes = getColumn(table, "material_id");
  const [texts, raters] = [findColumn(table, "text"), findColumn(table, "rater")];
  const named = new Set(range(table.length).flatMap((row) => (raters && labelAt(raters, row)) ?? []));
  const fingerprints = new Set([...key.entries.values()].map((entry) => entry.fingerprint));

  const rows = range(table.length).flatMap((row): SheetRow[] => {
    const place = placeOf(table, row);
    const code = labelAt(codes, row);
    const entry = key.entries.get(fold(code ?? ""));
    const shown = fingerprintOf(texts && labelAt(texts, row));
    const rater = raters && labelAt(raters, row);
    if (!entry && !shown && !rater) {
      warnings.push(`${place} belongs to no text, and is left out.`);
      return [];
    }
    if (!entry) {
      const fault = code === null ? "the material_id is missing" : `"${code}" is not in ${key.source}`;
      throw new InputError(`${place}: ${fault}. Restore it, or use the key that was written with this sheet.`);
    }
    if (shown && shown !== entry.fingerprint && fingerprints.has(shown)) {
      throw new InputError(
        `${place}: this text does not belong to ${entry.code}. One column may have been sorted without the others. ` +
          "Put each code back beside its text; the key lists both.",
      );
    }
    if (!rater && named.size > 1) throw new InputError(`${place}: the rater is missing. Fill it in.`);
    return [{ row, entry, rater: rater ?? [...named][0] ?? name }];
  });
  const absent = key.entries.size - new Set(rows.map((each) => each.entry)).size;
  if (absent > 0) warnings.push(`${name} has no row for ${counted(absent, "text")} of the key.`);
  return rows;
}
