import { groupBy } from "@sondage/core";
import { mean, sum, sumNthPowerDeviations } from "simple-statistics";
import { meanSquare, type SumOfSquares, satterthwaiteDf } from "./two-way.ts";
import { type CellScore, type Combination, combine, varianceComponents, varianceOf } from "./variance-components.ts";

type Id = string | number;

export interface CellContrast {
  estimate: number;
  /** `NaN` when a cell rests on one unit, or the scores show no variation. */
  std_error: number;
  df: number;
  /** The part of the squared error that only more raters can shrink. */
  rater_variance: number;
  n_units: number;
  n_scores: number;
}

export interface RatingModel {
  /** `random`: errors cover other raters like these. `fixed`: they cover other units, scored by these very raters. */
  raters: "random" | "fixed";
  /** Negative estimates are given as 0. */
  components: Record<"unit" | "rater" | "rater_by_cell" | "residual", number | null>;
  /** A weighted sum of cell means. Each unit counts once in its cell's mean, however many scores it has. */
  contrast(weights: ReadonlyMap<Id, number>): CellContrast;
}

interface CellSummary {
  mean: number;
  n_units: number;
  n_scores: number;
  /** Of the unit means. */
  spread: SumOfSquares;
  /** Each rater's share in the cell's mean. */
  shares: Map<Id, number>;
  /** How much of the raters' variance the spread of unit means already holds: none if all units had the same raters. */
  counted: number;
}

/**
 * Inference for units that are nested in cells and crossed, fully or partly, with raters.
 *
 * The squared error starts from each cell's own variance of unit means, so cells may differ in spread. With fixed raters
 * that is all, and it equals HC2 on the unit means. With random raters, the rater and rater × cell components are added
 * as far as that variance misses them. In a balanced design this is MS(unit) + MS(rater × cell) − MS(error).
 */
export function fitRatingModel(scores: readonly CellScore[], raters: "random" | "fixed" = "random"): RatingModel {
  const cells = new Map([...groupBy(scores, (score) => score.cell)].map(([id, own]) => [id, summarise(own)]));
  const parts = varianceComponents(scores);
  const random = raters === "random" && parts.rater !== null;
  const positive = (part: Combination | null): Combination | null => (part && varianceOf(part) > 0 ? part : null);
  const shown = (part: Combination | null): number | null => part && Math.max(0, varianceOf(part));
  const [rater, byCell] = random ? [positive(parts.rater), positive(parts.rater_by_cell)] : [null, null];

  function contrast(weights: ReadonlyMap<Id, number>): CellContrast {
    const used = [...weights].map(([id, weight]) => ({ ...cells.get(id)!, weight }));
    const missed = missedShares(used);
    const ofRaters = combine([missed.rater, rater], [missed.byCell, byCell]);
    const unitTerms = used.map(({ weight, spread, n_units }) => termOf([spread, weight ** 2 / n_units]));
    const raterTerms = [...ofRaters].map(termOf);
    const terms = [...unitTerms, ...raterTerms];
    const stdError = Math.sqrt(sum(terms.map((term) => term.variance)));
    const roundingNoise = 1e-10 * sum(used.map((cell) => Math.abs(cell.mean)));
    return {
      estimate: sum(used.map((cell) => cell.weight * cell.mean)),
      std_error: stdError > roundingNoise ? stdError : Number.NaN,
      df: Math.max(1, Math.min(satterthwaiteDf(terms), satterthwaiteDf([...unitTerms, ...raterTerms.map(enlarged)]))),
      rater_variance: varianceOf(ofRaters),
      n_units: sum(used.map((cell) => cell.n_units)),
      n_scores: sum(used.map((cell) => cell.n_scores)),
    };
  }

  const components = {
    unit: shown(parts.unit),
    rater: shown(parts.rater),
    rater_by_cell: shown(parts.rater_by_cell),
    residual: shown(parts.residual),
  };
  return { raters: random ? "random" : "fixed", components, contrast };
}

const termOf = ([squares, weight]: [SumOfSquares, number]) => ({
  variance: weight * meanSquare(squares),
  df: squares.df,
});

/**
 * A mean square from two or three raters often comes out small by chance, which shrinks the error and raises
 * Satterthwaite's df at once. So the df are also computed with it raised by 2 / df, and the lower figure is used.
 */
const enlarged = ({ variance, df }: ReturnType<typeof termOf>) => ({ variance: variance * (1 + 2 / df), df });

const sumOfSquares = (values: Iterable<number>): number => sum([...values].map((value) => value ** 2));

function summarise(scores: CellScore[]): CellSummary {
  const units = [...groupBy(scores, (score) => score.unit).values()];
  const means = units.map((own) => mean(own.map((score) => score.value)));
  const n = units.length;
  const shares = new Map<Id, number>();
  for (const own of units) {
    for (const { rater } of own) shares.set(rater, (shares.get(rater) ?? 0) + 1 / (n * own.length));
  }
  const perUnit = sum(units.map((own) => 1 / own.length));
  return {
    mean: mean(means),
    n_units: n,
    n_scores: scores.length,
    spread: { sum: sumNthPowerDeviations(means, 2), df: n - 1 },
    shares,
    counted: n > 1 ? (perUnit - n * sumOfSquares(shares.values())) / (n * (n - 1)) : 0,
  };
}

/** The coefficients of the two rater components in a contrast's variance, less what the unit means already hold. */
function missedShares(cells: (CellSummary & { weight: number })[]): { rater: number; byCell: number } {
  const net = new Map<Id, number>();
  for (const { shares, weight } of cells) {
    for (const [rater, share] of shares) net.set(rater, (net.get(rater) ?? 0) + weight * share);
  }
  const counted = sum(cells.map((cell) => cell.weight ** 2 * cell.counted));
  const byCell = sum(cells.map((cell) => cell.weight ** 2 * sumOfSquares(cell.shares.values())));
  return { rater: Math.max(0, sumOfSquares(net.values()) - counted), byCell: Math.max(0, byCell - counted) };
}
