import type { Row, Status } from "@sondage/core";
import { designColumns, type Levels } from "./material.ts";
import type { Scale } from "./rubric.ts";

/** One rater's rating of one text on one dimension, by a model or a person. */
export interface Rating {
  material_id: string;
  levels: Levels;
  rater: string;
  dimension: string;
  /** `null` when there is no usable rating. */
  rating: number | null;
  /** The model behind a synthetic rater. Raters on one model are not independent. */
  rater_model?: string;
  persona?: string;
  /** The text that a person saw, by which a rating of an earlier wording is recognised. */
  text?: string;
  status?: Status;
  /** The reply as received, or the cell as typed. */
  response_text?: string | null;
}

export interface RatingSet {
  factors: string[];
  scale: Scale;
  ratings: Rating[];
  warnings: string[];
  /** The table said that its ratings were made up. */
  simulated?: boolean;
}

/** The long table that both tiers share, which `readRatings` reads back. */
export function ratingRows({ factors, scale, ratings }: RatingSet): Row[] {
  return ratings.map(({ material_id, levels, rater, dimension, rating, ...rest }) => ({
    material_id,
    ...designColumns(levels, factors),
    rater,
    dimension,
    rating,
    scale_min: scale[0],
    scale_max: scale[1],
    ...rest,
  }));
}
