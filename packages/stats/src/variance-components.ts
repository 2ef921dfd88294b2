import { groupBy } from "@sondage/core";
import { sum } from "simple-statistics";
import { meanSquare, type Score, type SumOfSquares, twoWayAnova } from "./two-way.ts";

/** A score for a unit, such as a text, that belongs to one cell of a design. */
export interface CellScore extends Score {
  cell: string | number;
}

/** A variance written as a weighted sum of mean squares, which is what Satterthwaite's approximation needs. */
export type Combination = Map<SumOfSquares, number>;

/** A component that the pattern of scores cannot tell from the others is `null`. */
export interface Components {
  unit: Combination | null;
  rater: Combination | null;
  rater_by_cell: Combination | null;
  residual: Combination | null;
}

export function combine(...parts: [weight: number, Combination | null][]): Combination {
  const combined: Combination = new Map();
  for (const [weight, part] of parts) {
    for (const [squares, own] of part ?? []) combined.set(squares, (combined.get(squares) ?? 0) + weight * own);
  }
  return combined;
}

export function varianceOf(combination: Combination): number {
  return sum([...combination].map(([squares, weight]) => weight * meanSquare(squares)));
}

const pooled = (parts: SumOfSquares[]): SumOfSquares => ({
  sum: sum(parts.map((part) => part.sum)),
  df: sum(parts.map((part) => part.df)),
});

const only = (squares: SumOfSquares): Combination => new Map([[squares, 1]]);

/**
 * Moment estimates for score = cell + unit + rater + rater × cell + error, with units nested in cells. They are the
 * textbook ANOVA estimates when every rater scored every unit, and use every score when some did not.
 */
export function varianceComponents(scores: readonly CellScore[]): Components {
  const whole = twoWayAnova(scores);
  const cells = [...groupBy(scores, (score) => score.cell).values()].map(twoWayAnova);
  const withinCells = pooled(cells.map((cell) => cell.residual));
  const interaction = {
    sum: Math.max(0, whole.residual.sum - withinCells.sum),
    df: whole.residual.df - withinCells.df,
  };
  const error = withinCells.df > 0 ? withinCells : whole.residual;
  if (!(error.df > 0)) return { unit: null, rater: null, rater_by_cell: null, residual: null };

  /** The sum of squares beyond what error and `other` account for, per unit of its coefficient. */
  const excess = (squares: SumOfSquares, coefficient: number, other: Combination | null = null): Combination => {
    const weight = squares.df / coefficient;
    return combine([weight, only(squares)], [-weight, only(error)], [-1 / coefficient, other]);
  };
  const comparisons = whole.n_scores - whole.n_units;
  const absorbed = absorbedByRaters(scores);
  const byCell = withinCells.df > 0 && interaction.df > 0 ? excess(interaction, comparisons - absorbed) : null;
  const units = pooled(cells.map((cell) => cell.units));
  return {
    unit: units.df > 0 ? excess(units, sum(cells.map((cell) => cell.n_scores - cell.n_raters))) : null,
    rater: excess(whole.raters, comparisons, combine([absorbed, byCell])),
    rater_by_cell: byCell,
    residual: only(error),
  };
}

/** The coefficient of the rater × cell variance in the raters' sum of squares; approximate where scores are missing. */
function absorbedByRaters(scores: readonly CellScore[]): number {
  const units = groupBy(scores, (score) => score.unit);
  const information = (own: CellScore[]): number => sum(own.map((score) => 1 - 1 / units.get(score.unit)!.length));
  const perRater = [...groupBy(scores, (score) => score.rater).values()].map((own) => {
    const byCell = [...groupBy(own, (score) => score.cell).values()].map(information);
    return sum(byCell) > 0 ? sum(byCell.map((part) => part ** 2)) / sum(byCell) : 0;
  });
  return sum(perRater);
}
