import { type Estimate, InputError, placeOf, type Table, textColumn, weightColumn } from "@sondage/core";
import { type Factor, gatherRows, type Regression, type RowGroups, regress, type Term } from "@sondage/stats";
import type { SampleOptions } from "./options.ts";

const CR1_FROM = 500;

export interface Sample {
  table: Table;
  /** `NaN` on rows that are left out. */
  outcome: Float64Array;
  respondents: Int32Array;
  clusters: Int32Array;
  /** The rows, used or not, with those of a cluster together. */
  byCluster: RowGroups;
  weights: Float64Array | undefined;
  se: SampleOptions["se"];
}

export function readSample(table: Table, outcome: Float64Array, options: SampleOptions): Sample {
  const respondents = idColumn(table, options.respondent, outcome);
  const clusters = options.cluster === undefined ? respondents : idColumn(table, options.cluster, outcome);
  const given = options.weights === undefined ? undefined : weightColumn(table, options.weights).values;
  // A drawn panel's weights are all 1, and CR2 takes several times as long with weights as without.
  const weights = given?.every((weight) => weight === 1) ? undefined : given;
  return {
    table,
    outcome: weights ? keepWhere(outcome, (row) => weights[row]! > 0) : outcome,
    respondents,
    clusters,
    byCluster: gatherRows(clusters),
    weights,
    se: options.se,
  };
}

/** A column of ids, which every row with an outcome must have. */
function idColumn(table: Table, name: string, outcome: Float64Array): Int32Array {
  const { codes } = textColumn(table, name);
  for (let row = codes.indexOf(-1); row >= 0; row = codes.indexOf(-1, row + 1)) {
    if (Number.isNaN(outcome[row])) continue;
    throw new InputError(`${placeOf(table, row)}: column "${name}" is empty. Give it a value on every row.`);
  }
  return codes;
}

/** A copy in which the other rows are missing. */
export function keepWhere(outcome: Float64Array, keep: (row: number) => boolean): Float64Array {
  const kept = outcome.slice();
  for (let row = 0; row < kept.length; row++) if (!keep(row)) kept[row] = Number.NaN;
  return kept;
}

/** The rows and clusters that have an outcome, for each level of a factor or else for all rows as one level. */
export function tally(sample: Sample, factor?: Factor): { rows: Int32Array; clusters: Int32Array } {
  const { codes, size } = factor ?? { codes: new Int32Array(sample.outcome.length), size: 1 };
  const { outcome, clusters: ids } = sample;
  const byCluster = sample.byCluster.rows;
  const rows = new Int32Array(size);
  const clusters = new Int32Array(size);
  const lastSeen = new Int32Array(size).fill(-1);
  for (let i = 0; i < byCluster.length; i++) {
    const row = byCluster[i]!;
    const level = codes[row]!;
    if (level < 0 || Number.isNaN(outcome[row])) continue;
    rows[level]!++;
    clusters[level]! += Number(lastSeen[level] !== ids[row]);
    lastSeen[level] = ids[row]!;
  }
  return { rows, clusters };
}

/** The clusters that have an outcome, counted no further than `enough`. */
export function countClusters({ outcome, clusters }: Sample, enough: number): number {
  const seen = new Set<number>();
  for (let row = 0; row < outcome.length && seen.size < enough; row++) {
    if (!Number.isNaN(outcome[row])) seen.add(clusters[row]!);
  }
  return seen.size;
}

export function fitSample(sample: Sample, terms: readonly Term[]): Regression {
  const { outcome, weights, clusters, byCluster: gathered } = sample;
  const se = sample.se ?? (countClusters(sample, CR1_FROM) < CR1_FROM ? "cr2" : "cr1");
  return regress({ outcome, terms, weights, clusters, gathered, se });
}

/** The fields of an estimate that has no number. */
export const UNKNOWN = { estimate: null, std_error: null, ci_low: null, ci_high: null } satisfies Partial<Estimate>;

/** The fields of a reference level, which is 0 by definition. */
export const REFERENCE = { ...UNKNOWN, estimate: 0, method: "reference" } satisfies Partial<Estimate>;
