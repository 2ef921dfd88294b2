import {
  checked,
  counted,
  InputError,
  type Persona,
  placeOf,
  randomFor,
  range,
  type Table,
  weightColumn,
  within,
} from "@sondage/core";
import { isWeightLike } from "./bookkeeping.ts";
import { blankWarnings, describer } from "./describe.ts";
import { drawInRounds, drawWithReplacement } from "./draw.ts";
import { attributesAt, categoryShares, naWarnings, readField } from "./fields.ts";
import type { FramedPanel, FrameOptions, PersonaFrame } from "./frame.ts";
import { sizeSchema } from "./schema.ts";
import { type Selection, selectRows } from "./select.ts";

export interface RowsOptions extends FrameOptions, Selection {
  /** How many to draw. Without it, each selected row is used once and keeps its weight. */
  n?: number;
  seed?: number;
}

interface RowSource {
  kind: "data" | "personas";
  table: Table;
  frame: PersonaFrame;
  /** Each row's own model and settings. */
  ownAt?: (row: number) => Pick<Persona, "model" | "settings">;
}

/** The part that microdata and prepared personas share: select rows, draw from them, and describe each. */
export function panelFromRows(source: RowSource, options: RowsOptions): FramedPanel {
  const { kind, table, frame } = source;
  const n = checked(sizeSchema.optional(), options.n, "n");
  const selected = selectRows(table, options);
  const weights = within(["weights"], () =>
    options.weights ? weightColumn(table, options.weights).values : undefined,
  );
  const pool = weights ? selected.filter((row) => weights[row]! > 0) : selected;
  if (pool.length === 0) throw new InputError("Every selected row has a weight of 0. Widen rows or where.");

  const { places, how } = drawPlaces(kind, pool, weights, n, options.seed ?? 0);
  const fields = frame.fields.map((name) => readField(table, name));
  const describe = describer(frame);
  const sourceIdAt = sourceIds(table, frame.id, "row");
  const personas = places.map((place, position): Persona => {
    const row = pool[place]!;
    const attributes = attributesAt(fields, row);
    const own = source.ownAt?.(row);
    // A draw in proportion to weight has already applied it.
    const weight = n === undefined ? (weights?.[row] ?? 1) : 1;
    const id = String(position + 1);
    return { id, text: describe(attributes), attributes, weight, source_id: sourceIdAt(row), ...own };
  });

  const categories = fields.flatMap((field) => {
    const shares = categoryShares(field, pool, weights);
    // Names and life stories differ for every prepared persona, and make no subgroups.
    return shares && (kind === "data" || shares.length < pool.length) ? [{ name: field.name, shares }] : [];
  });
  const noun = kind === "data" ? "row" : "prepared persona";
  const from = `${counted(pool.length, noun)}${table.source ? ` of ${fileName(table.source)}` : ""}`;
  return {
    personas,
    levels: Object.fromEntries(categories.map(({ name, shares }) => [name, shares.map(([level]) => level)])),
    origin: {
      kind,
      description: n === undefined ? `${from}, ${how}.` : `${counted(n, "persona")} ${how} from ${from}.`,
      margins: Object.fromEntries(categories.map(({ name, shares }) => [name, Object.fromEntries(shares)])),
      calibrated_on: [],
    },
    warnings: [...drawWarnings(table, options, pool.length), ...blankWarnings(frame, personas), ...naWarnings(fields)],
    frame,
  };
}

function drawPlaces(
  kind: RowSource["kind"],
  pool: number[],
  weights: Float64Array | undefined,
  n: number | undefined,
  seed: number,
) {
  const random = randomFor([seed, "panel", "rows"]);
  if (n === undefined) {
    // A data file is often sorted, and a run that stops early should still be a random part of it.
    const places = kind === "data" ? drawInRounds(pool.length, pool.length, random) : range(pool.length);
    return { places, how: weights ? "each used once with its weight" : "each used once" };
  }
  // Weighted draws without replacement would under-represent the heavy rows.
  if (kind === "personas" && !weights) return { places: drawInRounds(pool.length, n, random), how: "drawn at random" };
  const places = drawWithReplacement(
    pool.map((row) => weights?.[row] ?? 1),
    n,
    random,
  );
  return { places, how: weights ? "drawn in proportion to weight" : "drawn at random with replacement" };
}

function drawWarnings(table: Table, { n = 0, weights }: RowsOptions, poolSize: number): string[] {
  const warnings: string[] = [];
  if (n > poolSize) {
    warnings.push(
      `${counted(n, "persona")} are drawn from only ${counted(poolSize, "row")}. Repeats count once in a standard error.`,
    );
  }
  const unused = weights === undefined && table.columns.find((column) => isWeightLike(column.name));
  if (unused)
    warnings.push(
      `The column "${unused.name}" looks like a weight and is not used. To use it, set weights: ${unused.name}.`,
    );
  return warnings;
}

/** A description is stored and passed on, so it must not say where on a machine the file was. */
export const fileName = (source: string): string => source.split(/[\\/]/).at(-1)!;

/** Names each row's independent unit: its value in the id column, or else its number. */
export function sourceIds(table: Table, column: string | undefined, prefix: string): (row: number) => string {
  if (column === undefined) return (row) => `${prefix}-${row + 1}`;
  const { codes, values } = readField(table, column);
  return (row) => {
    if (codes[row]! >= 0) return String(values[codes[row]!]);
    throw new InputError(`${placeOf(table, row)}: the id in column "${column}" is missing. Give every row one.`);
  };
}
