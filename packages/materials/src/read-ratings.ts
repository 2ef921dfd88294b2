import {
  asTable,
  checked,
  counted,
  type Data,
  findColumn,
  fold,
  InputError,
  isMarked,
  numberColumn,
  placeOf,
  range,
  type Table,
} from "@sondage/core";
import { requiredLabels } from "@sondage/stats";
import { conditionOf, factorsIn, labelAt, levelsIn } from "./material.ts";
import type { Rating, RatingSet } from "./rating.ts";
import { DEFAULT_SCALE, type Scale, scaleSchema } from "./rubric.ts";

export interface RatingTableOptions {
  /** The column of condition labels, or one column per factor. By default `condition`. */
  condition?: string | readonly string[];
  /** By default the table's own, or 1 to 7. */
  scale?: Scale;
}

/** The scale that a table of ratings or a key records. */
export function recordedScale(table: Table): Scale | undefined {
  if (!findColumn(table, "scale_min")) return undefined;
  const ends = ["scale_min", "scale_max"].map((name) => numberColumn(table, name).values[0]);
  return checked(scaleSchema, ends, `${placeOf(table, 0)}, scale_min and scale_max`);
}

/** Refuses a second rating of the same thing, which would count twice. */
export function repeatGuard(): (rating: Rating, place: string) => void {
  const places = new Map<string, string>();
  return ({ material_id, rater, dimension }, place) => {
    const key = JSON.stringify([material_id, rater, dimension]);
    if (places.has(key)) {
      throw new InputError(
        `${place}: "${rater}" rates "${material_id}" on ${dimension} a second time (see ${places.get(key)}). ` +
          "Keep one of the two, or give each rater a name of their own.",
      );
    }
    places.set(key, place);
  };
}

/** Anyone's ratings, from the columns `material_id`, `condition`, `rater`, `dimension`, `rating` and maybe `rater_model`. */
export function readRatings(data: Data, options: RatingTableOptions = {}): RatingSet {
  const table = asTable(data);
  if (table.length === 0) throw new InputError(`${table.source ?? "The table"} holds no ratings.`);
  const factors = factorsIn(table, options.condition);
  const levels = levelsIn(table, factors);
  const id = requiredLabels(table, "material_id");
  const [rater, dimension] = [sameSpelling(table, "rater"), sameSpelling(table, "dimension")];
  const model = findColumn(table, "rater_model");
  const text = findColumn(table, "text");
  const { values } = numberColumn(table, "rating");
  const warnings: string[] = [];
  const scale = options.scale ? checked(scaleSchema, options.scale, "The scale") : recordedScale(table);

  const refuseRepeat = repeatGuard();
  const conditions = new Map<string, string>();
  const ratings = range(table.length).flatMap((row): Rating[] => {
    const own = levels[row];
    if (!own) return [];
    const value = values[row]!;
    const rating: Rating = {
      material_id: id(row),
      levels: own,
      rater: rater(row),
      dimension: dimension(row),
      rating: Number.isNaN(value) ? null : value,
      rater_model: (model && labelAt(model, row)) ?? undefined,
      text: (text && labelAt(text, row)) ?? undefined,
    };
    const place = placeOf(table, row);
    if (scale && (value < scale[0] || value > scale[1])) {
      throw new InputError(
        `${place}: ${value} is not on the scale of ${scale.join(" to ")}. Correct it or leave it empty.`,
      );
    }
    const condition = conditionOf(own, factors);
    const earlier = conditions.get(rating.material_id) ?? condition;
    if (earlier !== condition) {
      throw new InputError(
        `${place}: "${rating.material_id}" is in both "${earlier}" and "${condition}". Give each text an id of its own.`,
      );
    }
    conditions.set(rating.material_id, condition);
    refuseRepeat(rating, place);
    return [rating];
  });
  if (ratings.length < table.length) {
    warnings.push(`Left out for want of a condition: ${counted(table.length - ratings.length, "rating")}.`);
  }
  const simulated = isMarked(table, "simulated");
  return { factors, scale: scale ?? assumedScale(values, warnings), ratings, warnings, simulated };
}

/** Labels that differ only in case or spacing are one, spelt as it first was. */
function sameSpelling(table: Table, name: string): (row: number) => string {
  const label = requiredLabels(table, name);
  const spellings = new Map<string, string>();
  return (row) => {
    const folded = fold(label(row));
    return spellings.get(folded) ?? spellings.set(folded, label(row)).get(folded)!;
  };
}

function assumedScale(values: Float64Array, warnings: string[]): Scale {
  const sorted = values.filter(Number.isFinite).sort();
  const [low = DEFAULT_SCALE[0], high = DEFAULT_SCALE[1]] = [sorted[0], sorted.at(-1)];
  if (low >= DEFAULT_SCALE[0] && high <= DEFAULT_SCALE[1]) return DEFAULT_SCALE;
  warnings.push(
    `No scale was given, and ratings run from ${low} to ${high}. If either is a code for missing, blank it.`,
  );
  return [Math.floor(low), Math.max(Math.ceil(high), Math.floor(low) + 1)];
}
