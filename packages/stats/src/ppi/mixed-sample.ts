import { type SampleDesign, sampleDesign } from "../survey/design.ts";
import { type Linearised, weightedMean } from "../survey/linearise.ts";

/** People, who have answers and predictions, stacked with personas, who have predictions only. */
export interface MixedSample {
  /** By row: 1 for a person. */
  isPerson: ArrayLike<number>;
  design: SampleDesign;
  /** After raking, what each cluster's influence on a mean of the people is multiplied by. */
  raking: Float64Array | null;
  /** Follows the authors' ppi_py to the digit. It is for rows with no weights or clusters. */
  textbook: boolean;
}

export interface MixedOptions {
  weights?: ArrayLike<number>;
  /** Codes from 0. A cluster may hold both kinds of row, unless the people were raked. */
  clusters?: ArrayLike<number>;
  /** Every row's level code, on each variable on which the people's weights were raked to the personas' margins. */
  rakedOn?: readonly ArrayLike<number>[];
}

/** A mean, and each cluster's part in its error: the variance is the sum of their squares. */
export interface MixedMean extends Pick<Linearised, "estimate" | "n" | "kish" | "df"> {
  influence: Float64Array;
  /** Added to that variance in an interval or a test. */
  allowance?: number;
}

export function mixedSample(isPerson: ArrayLike<number>, options: MixedOptions = {}): MixedSample {
  const { weights, clusters, rakedOn = [] } = options;
  const plain = sampleDesign(isPerson.length, { weights, clusters });
  const unraked = { isPerson, design: plain, raking: null, textbook: !weights && !clusters && rakedOn.length === 0 };
  if (rakedOn.length === 0) return unraked;

  // Raking removes the error that the margins explain among the people, and takes on that of the personas' margins.
  // With both sides weighted to 1, one regression fitted to the people gives the first, and the second but for its sign.
  const totals = [0, 0];
  const people = new Set<number>();
  for (let row = 0; row < plain.length; row++) {
    totals[isPerson[row]!]! += plain.weights[row]!;
    if (isPerson[row]) people.add(plain.clusters[row]!);
  }
  const scaled = Float64Array.from(plain.weights, (weight, row) => weight / totals[isPerson[row]!]!);
  const startWeights = scaled.map((weight, row) => weight * isPerson[row]!);
  const design = sampleDesign(plain.length, { weights: scaled, clusters, calibration: rakedOn, startWeights });
  const rank = design.calibration?.rank ?? people.size;
  if (rank > people.size / 2) return unraked;
  const overfit = Math.sqrt((people.size - 1) / (people.size - rank));
  const raking = design.workspace.weight.map((_, cluster) => (people.has(cluster) ? overfit : -1));
  return { isPerson, design, raking, textbook: false };
}

/** The mean over rows of one kind. With `large`, the variance divides by n and the interval is normal. */
export function mixedMean(sample: MixedSample, values: ArrayLike<number>, rows: number[], large = false): MixedMean {
  const mean = weightedMean(sample.design, values, rows);
  const { estimate, n, kish } = mean;
  const scale = n < 2 ? Number.NaN : large ? 1 : Math.sqrt(kish / (kish - 1));
  const raking = sample.isPerson[rows[0]!] ? sample.raking : null;
  const influence = mean.influence();
  for (let i = 0; i < influence.length; i++) influence[i]! *= raking ? scale * raking[i]! : scale;
  return { estimate, n, kish, df: large ? Number.POSITIVE_INFINITY : mean.df, influence };
}

/** `a + factor × b`, with the sizes of `a`. */
export function addMeans(a: MixedMean, factor: number, b: MixedMean): MixedMean {
  const influence = a.influence.map((value, cluster) => value + factor * b.influence[cluster]!);
  return { ...a, estimate: a.estimate + factor * b.estimate, influence };
}

export function covarianceOf(a: MixedMean, b: MixedMean = a): number {
  let sum = 0;
  for (let i = 0; i < a.influence.length; i++) sum += a.influence[i]! * b.influence[i]!;
  return sum;
}
