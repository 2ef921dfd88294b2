import type { Table } from "@sondage/core";
import type { ValueLabel } from "./labelled.ts";

export interface ReadOptions {
  /** Keep just these columns, in this order. Case, spaces and hyphens may differ; one that is absent is an error. */
  columns?: readonly string[];
  /** Excel: the sheet's name, or its position from 1. By default, the first that is not empty or named as notes. */
  sheet?: string | number;
  /** SPSS and Stata: give the stored numbers, SPSS's user-missing codes included, in place of their labels. */
  codes?: boolean;
  /** Overrides what a text, SPSS or Stata file seems to be in: such as `windows-1252`. */
  encoding?: string;
}

export interface WriteOptions {
  /** The columns, in order. By default a table's own, every key of an array's rows, or the keys of a stream's first row. */
  columns?: readonly string[];
  /** What the data are, such as that they are synthetic. Excel, SPSS and Parquet keep it; CSV and JSON have no place for it. */
  note?: string;
  /** Each column's question wording. */
  labels?: Readonly<Record<string, string>>;
  /** Each categorical column's labels in order, with the numbers that SPSS stores for them. */
  valueLabels?: Readonly<Record<string, readonly ValueLabel[]>>;
  /** CSV: start with a byte-order mark, without which Excel garbles accents. */
  bom?: boolean;
}

/** A table, or rows keyed by column name. A stream of rows is read once. */
export type Writable = Table | Iterable<object>;
