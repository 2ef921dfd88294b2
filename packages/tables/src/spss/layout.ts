import { type Column, InputError, type Table } from "@sondage/core";
import type { ValueLabel } from "../labelled.ts";
import type { WriteOptions } from "../options.ts";
import { entryFor } from "../records.ts";
import { MOST_STRING_BYTES } from "./format.ts";

/** A column as SPSS will hold it: numbers, or else text of a fixed width. */
export interface Layout {
  name: string;
  label?: string;
  valueLabels: readonly ValueLabel[];
  /** 0 for numbers. */
  width: number;
  cell(row: number): number | string;
  decimals: number;
}

const RESERVED = /^(all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with)$/i;
const [MOST_NAME_BYTES, MOST_VALUE_LABEL_BYTES] = [64, 120];

/** As much of a text as fits, cut between characters. */
export function cut(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** SPSS's names start with a letter, hold no spaces or punctuation, and differ in more than case. */
function legalName(name: string, taken: Set<string>): string {
  const plain = name.replace(/[^\p{L}\p{N}_.]|\.$/gu, "_");
  const stem = /^\p{L}/u.test(plain) && !RESERVED.test(plain) ? plain : `v_${plain}`;
  let legal = cut(stem, MOST_NAME_BYTES);
  for (let n = 2; taken.has(legal.toLowerCase()); n++) legal = `${cut(stem, MOST_NAME_BYTES - 6)}_${n}`;
  taken.add(legal.toLowerCase());
  return legal;
}

/** Each level's number, if every one has its own and SPSS can hold the labels whole. */
function codesOf(levels: readonly string[], labels: readonly ValueLabel[]): number[] | undefined {
  const codeOf = new Map(labels.map(({ code, label }) => [label, code]));
  const fits = ({ code, label }: ValueLabel) =>
    typeof code === "number" && Buffer.byteLength(label) <= MOST_VALUE_LABEL_BYTES;
  const taken = new Set(codeOf.values());
  if (labels.length === 0 || taken.size < codeOf.size || !labels.every(fits)) return undefined;
  // On a scale that is labelled only at its ends, the other points are their own codes.
  const own = (level: string) => (String(Number(level)) === level && !taken.has(Number(level)) ? level : undefined);
  const codes = levels.map((level) => Number(codeOf.get(level) ?? own(level)));
  return codes.some(Number.isNaN) ? undefined : codes;
}

function storageOf(column: Column, labels: readonly ValueLabel[], path: string): Omit<Layout, "name"> {
  if (column.type === "number") {
    const decimals = column.values.some((value) => value % 1) ? 4 : 0;
    const valueLabels = labels.filter(({ code }) => typeof code === "number");
    return { width: 0, decimals, valueLabels, cell: (row) => column.values[row]! };
  }
  const codes = codesOf(column.levels, labels);
  if (codes)
    return { width: 0, decimals: 0, valueLabels: labels, cell: (row) => codes[column.codes[row]!] ?? Number.NaN };
  const width = column.levels.reduce((most, level) => Math.max(most, Buffer.byteLength(level)), 1);
  if (width > MOST_STRING_BYTES) {
    throw new InputError(
      `Cannot write ${path}: SPSS holds at most 32,767 bytes in a cell, and column "${column.name}" has a longer text. Write CSV or Parquet instead.`,
    );
  }
  return { width, decimals: 0, valueLabels: [], cell: (row) => column.levels[column.codes[row]!] ?? "" };
}

export function layoutsOf(table: Table, options: WriteOptions, path: string): Layout[] {
  const taken = new Set<string>();
  return table.columns.map((column) => {
    const name = legalName(column.name, taken);
    const label = column.label ?? (name === column.name ? undefined : column.name);
    return { name, label, ...storageOf(column, entryFor(options.valueLabels, column.name) ?? [], path) };
  });
}
