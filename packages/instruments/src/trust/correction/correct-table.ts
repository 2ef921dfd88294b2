import {
  type Analysis,
  asTable,
  type Data,
  type Estimate,
  fold,
  getColumn,
  grouping,
  InputError,
  numberColumn,
  parseNumber,
  placeOf,
  range,
  type Table,
  textColumn,
  weightColumn,
} from "@sondage/core";
import { type MixedOutcome, mixedSample, rowsByLevel } from "@sondage/stats";
import { categories } from "../human-answers.ts";
import { correctionWarnings, correctOutcomes, type Gain } from "./corrected-rows.ts";

export interface CorrectOptions {
  /** The column of human values. Rows that have none are the unlabelled ones. */
  human: string;
  /** The column of the model's predictions, for both kinds of row. */
  predicted: string;
  weights?: string;
  /** Rows with the same value here count as one independent unit. */
  cluster?: string;
  /** Also corrects within each level of these columns. */
  by?: readonly string[];
}

export interface CorrectedTable extends Analysis {
  gains: Gain[];
}

/** The human-corrected mean of a column of numbers, or the shares of a column of labels, by PPI++. */
export function correct(data: Data, options: CorrectOptions): CorrectedTable {
  const table = asTable(data);
  const term = getColumn(table, options.human).name;
  if (getColumn(table, options.predicted).name === term) {
    throw new InputError(`"${term}" cannot be both the human and the predicted column. Name two different ones.`);
  }
  const { outcomes, levels } = outcomesOf(table, options);
  const isPerson = Uint8Array.from(outcomes[0]?.human ?? [], (value) => Number(!Number.isNaN(value)));
  checkOverlap(table, isPerson, outcomes[0], options);
  const sample = mixedSample(isPerson, {
    weights: options.weights === undefined ? undefined : weightColumn(table, options.weights).values,
    clusters: options.cluster === undefined ? undefined : clustersOf(table, options.cluster),
  });

  const domains = (options.by ?? []).flatMap((name) => {
    const column = categories(table, name);
    const rows = rowsByLevel(column.codes, column.levels.length);
    return column.levels.map((level, code) => ({ by: { [column.name]: level }, rows: rows[code]! }));
  });
  const estimates: Estimate[] = [];
  const gains: Gain[] = [];
  for (const { by, rows } of [{ by: {}, rows: range(table.length) }, ...domains]) {
    if (rows.length === 0) continue;
    const result = correctOutcomes(sample, outcomes, rows, { term, levels, ...grouping(by) });
    estimates.push(...result.estimates);
    gains.push(result.gain);
  }
  return { estimates, gains, warnings: correctionWarnings(gains) };
}

/** A column is of labels when most of its distinct values are; in any other, a stray word is a mistake. */
function holdsLabels(table: Table, name: string): boolean {
  const column = getColumn(table, name);
  if (column.type === "number") return false;
  const parsed = column.levels.map((level) => parseNumber(level, table.decimal_comma));
  return parsed.filter((value) => value === undefined).length > parsed.filter(Number.isFinite).length;
}

function outcomesOf(table: Table, options: CorrectOptions): { outcomes: MixedOutcome[]; levels?: string[] } {
  if (!holdsLabels(table, options.human)) {
    const [human, predicted] = [options.human, options.predicted].map((name) => numberColumn(table, name).values);
    return { outcomes: [{ human: human!, predicted: predicted! }] };
  }
  const labels = new Map<string, string>();
  const [human, predicted] = [options.human, options.predicted].map((name) => {
    const { codes, levels } = categories(table, name);
    // R writes a missing label as NA, and here that marks an unlabelled row.
    const keys = levels.map((level) => (level.trim() === "" || level === "NA" ? undefined : fold(level)));
    for (const [code, key] of keys.entries()) if (key && !labels.has(key)) labels.set(key, levels[code]!.trim());
    return (key: string) => Float64Array.from(codes, (code) => (keys[code] ? Number(keys[code] === key) : Number.NaN));
  });
  const outcomes = [...labels.keys()].map((key) => ({ human: human!(key), predicted: predicted!(key) }));
  return { outcomes, levels: [...labels.values()] };
}

function checkOverlap(table: Table, isPerson: Uint8Array, outcome: MixedOutcome | undefined, options: CorrectOptions) {
  const source = table.source ?? "The table";
  const predicted = (row: number): boolean => !Number.isNaN(outcome!.predicted[row]);
  if (isPerson.filter(Boolean).length < 2) {
    throw new InputError(
      `${source} needs at least two rows with a value in "${options.human}", and about 50 to be useful.`,
    );
  }
  if (!isPerson.some((person, row) => person && predicted(row))) {
    throw new InputError(
      `${source} has no row with both "${options.human}" and "${options.predicted}". The model's error is measured ` +
        "on people who have both, so predict for them too. Published totals cannot stand in for that.",
    );
  }
  if (!isPerson.some((person, row) => !person && predicted(row))) {
    throw new InputError(
      `${source} has no row with a prediction alone, so the model has nothing to add. Include the unlabelled rows, ` +
        `with "${options.human}" left empty.`,
    );
  }
}

function clustersOf(table: Table, name: string): Int32Array {
  const { codes } = textColumn(table, name);
  const row = codes.indexOf(-1);
  if (row >= 0) throw new InputError(`${placeOf(table, row)}: "${name}" is empty. Give every row its cluster.`);
  return codes;
}
