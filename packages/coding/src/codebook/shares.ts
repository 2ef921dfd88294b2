import {
  asTable,
  type Data,
  type Estimate,
  grouping,
  InputError,
  placeOf,
  type Table,
  textColumn,
  weightColumn,
} from "@sondage/core";
import { rowsByLevel, sampleDesign, shareEstimate, weightedMean } from "@sondage/stats";
import type { Codebook } from "./codebook.ts";

/** Each text's codes: empty where none applies, and `null` where it was not coded. */
export type Codings = readonly (readonly string[] | null)[];

/** Names of columns. */
export interface ShareOptions {
  /** Adds the shares within each level of each of these. */
  by?: readonly string[];
  weights?: string;
  /** The person or group behind each text, where one gives several. */
  cluster?: string;
}

export interface CodeShare extends Estimate {
  /** The texts with this code, of the `texts` that were coded. Both are unweighted. */
  count: number;
  texts: number;
}

function clusterCodes(table: Table, name: string): Int32Array {
  const { codes } = textColumn(table, name);
  const empty = codes.indexOf(-1);
  if (empty >= 0) throw new InputError(`${placeOf(table, empty)}: column "${name}" is empty. Give every row a value.`);
  return codes;
}

/** The share of coded texts that take each code. `data` has a row for each text; uncoded ones are in no base. */
export function codeShares(codings: Codings, book: Codebook, data: Data, options: ShareOptions = {}): CodeShare[] {
  const table = asTable(data);
  if (table.length !== codings.length) {
    throw new InputError(`There are ${codings.length} coded texts but ${table.length} rows. Give one row for each.`);
  }
  const design = sampleDesign(table.length, {
    weights: options.weights ? weightColumn(table, options.weights).values : undefined,
    clusters: options.cluster ? clusterCodes(table, options.cluster) : undefined,
  });
  const domains: { by?: Record<string, string>; rows: number[] }[] = [{ rows: [...codings.keys()] }];
  for (const column of (options.by ?? []).map((name) => textColumn(table, name))) {
    for (const [level, rows] of rowsByLevel(column.codes, column.levels.length).entries()) {
      if (rows.length > 0) domains.push({ by: { [column.name]: column.levels[level]! }, rows });
    }
  }
  function shareIn(has: Float64Array, rows: number[]) {
    const share = shareEstimate(weightedMean(design, has, rows));
    // The texts of one group or author say nothing of how others would differ.
    return options.cluster && share.n < 2 ? { ...share, std_error: null, ci_low: null, ci_high: null } : share;
  }
  return book.codes.flatMap(({ name }) => {
    const has = Float64Array.from(codings, (codes) => (codes ? Number(codes.includes(name)) : Number.NaN));
    return domains.map(({ by, rows }) => ({
      quantity: "share",
      term: "code",
      level: name,
      ...grouping(by),
      ...shareIn(has, rows),
      count: rows.filter((row) => has[row] === 1).length,
      texts: rows.filter((row) => codings[row]).length,
    }));
  });
}
