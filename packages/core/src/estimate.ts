/** The one result shape. An unknown number is `null`, never 0. */
export interface Estimate {
  /** What is estimated: `share`, `mean`, `amce`, `icc`… */
  quantity: string;
  /** What it is estimated for: an item, attribute or dimension. */
  term: string;
  /** The option or level, where the quantity has them. */
  level: string | null;
  /** The label of `by`; `null` for the overall estimate. */
  group: string | null;
  estimate: number | null;
  std_error: number | null;
  /** The 95% interval, unless `method` says otherwise. */
  ci_low: number | null;
  ci_high: number | null;
  /** Independent units, never rows. */
  n: number;
  method: string;
  /** The subgroup, model or arm, such as `{ party: "left" }`. */
  by?: Record<string, string>;
  source?: "synthetic" | "human" | "corrected";
  /** The level that a contrast is measured from. */
  reference?: string;
  n_eff?: number;
  df?: number;
  p_value?: number | null;
}

/** What every analysis returns, beside any tables of its own. */
export interface Analysis {
  estimates: Estimate[];
  warnings: string[];
}

/** The `group` and `by` fields for a subgroup: `{ party: "left" }` is labelled `party=left`. */
export function grouping(by: Record<string, string> = {}): Pick<Estimate, "group" | "by"> {
  const parts = Object.entries(by).map(([name, level]) => `${name}=${level}`);
  return parts.length === 0 ? { group: null } : { group: parts.join(", "), by };
}
