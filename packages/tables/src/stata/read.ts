import { isUtf8 } from "node:buffer";
import { type Column, columnBuilder } from "@sondage/core";
import { ByteReader } from "../byte-reader.ts";
import { columnNames, wantedColumns } from "../header.ts";
import { type Dataset, labelledDataset, type Stored, type ValueLabel, type Variable } from "../labelled.ts";
import { checkShape } from "../limits.ts";
import type { ReadOptions } from "../options.ts";
import { type Decode, decoderFor, remembering, tidy } from "../text.ts";
import { type Descriptor, readSections, type Sections, TYPE } from "./sections.ts";

/** In each numeric type, the values from this one up are `.`, `.a`, `.b` and so on. */
const FIRST_MISSING = {
  [TYPE.byte]: 101,
  [TYPE.int]: 32_741,
  [TYPE.long]: 2_147_483_621,
  [TYPE.float]: 2 ** 127,
  [TYPE.double]: 2 ** 1023,
};

/** The short decimal that a 4-byte float was typed as: 0.1, not 0.10000000149. */
function asTyped(float: number): number {
  if (Number.isInteger(float)) return float;
  const short = Number(float.toPrecision(7));
  return Math.fround(short) === float ? short : float;
}

function numberAt({ view, littleEndian }: ByteReader, at: number, type: number): number {
  if (type === TYPE.byte) return view.getInt8(at);
  if (type === TYPE.int) return view.getInt16(at, littleEndian);
  if (type === TYPE.long) return view.getInt32(at, littleEndian);
  return type === TYPE.float ? asTyped(view.getFloat32(at, littleEndian)) : view.getFloat64(at, littleEndian);
}

/** A long string's cell holds two numbers in 8 bytes. The first takes this many; haven writes 119 as if it were 118. */
const STRL_SPLITS: Record<number, number[]> = { 117: [4], 118: [2], 119: [3, 2] };

function strLsOf({ data, release, rows, rowWidth, strLs }: Sections, offset: number): (Buffer | undefined)[] {
  const part = (at: number, size: number) => data.bytes[data.littleEndian ? "readUIntLE" : "readUIntBE"](at, size);
  for (const split of STRL_SPLITS[release]!) {
    const keys = Array.from({ length: rows }, (_, row) => {
      const at = row * rowWidth + offset;
      return `${part(at, split)},${part(at + split, 8 - split)}`;
    });
    if (keys.every((key) => key === "0,0" || strLs.has(key))) return keys.map((key) => strLs.get(key));
  }
  throw data.damaged("a long text is missing");
}

function columnOf(name: string, { type, offset, width }: Descriptor, file: Sections, decode: Decode): Column {
  const { data, rows, rowWidth } = file;
  const firstMissing = FIRST_MISSING[type];
  if (firstMissing !== undefined) {
    const values = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      const value = numberAt(data, row * rowWidth + offset, type);
      values[row] = value < firstMissing ? value : Number.NaN;
    }
    return { type: "number", name, values };
  }
  const builder = columnBuilder(name);
  if (type === TYPE.strL) {
    const cells = strLsOf(file, offset);
    const texts = new Map([...new Set(cells)].map((bytes) => [bytes, bytes && decode(bytes)]));
    for (const [row, bytes] of cells.entries()) builder.set(row, texts.get(bytes));
  } else {
    const textOf = remembering(decode);
    for (let row = 0, at = offset; row < rows; row++, at += rowWidth) {
      builder.set(row, textOf(data.bytes.subarray(at, at + width)));
    }
  }
  return builder.finish(rows);
}

const MOST_LABEL_BYTES = 32_000;

function labelsOf(table: ByteReader, decode: Decode): Pick<Variable, "value_labels" | "user_missing"> {
  const [count, textLength] = [table.int32(), table.int32()];
  const starts = table.list(count, () => table.int32());
  const codes = table.list(count, () => table.int32());
  const text = table.take(textLength);
  const labels = { value_labels: [] as ValueLabel[], user_missing: [] as ValueLabel[] };
  for (const [index, code] of codes.entries()) {
    const start = starts[index]!;
    if (start < 0 || start > text.length) throw table.damaged("a value label is missing");
    const label = decode(text.subarray(start, start + MOST_LABEL_BYTES));
    const letter = code - FIRST_MISSING[TYPE.long]!;
    if (letter < 0) labels.value_labels.push({ code, label });
    else labels.user_missing.push({ code: letter > 0 ? `.${String.fromCharCode(96 + letter)}` : ".", label });
  }
  return labels;
}

/** Stata counts milliseconds, days, weeks (52 to every year), months, quarters or half-years from 1960. */
const CLOCKS: Record<string, Stored["toTime"]> = {
  c: (value) => Date.UTC(1960, 0, 1) + value,
  d: (value) => Date.UTC(1960, 0, 1) + value * 86_400_000,
  w: (value) => Date.UTC(1960 + Math.floor(value / 52), 0, 1 + 7 * (value - 52 * Math.floor(value / 52))),
  m: (value) => Date.UTC(1960, value),
  q: (value) => Date.UTC(1960, 3 * value),
  h: (value) => Date.UTC(1960, 6 * value),
};

const clockOf = (format: string): Stored["toTime"] => CLOCKS[/^%-?(?:t|(?=d))(\w)/.exec(format)?.[1] ?? ""];

export async function readStata(bytes: Buffer, source: string, options: ReadOptions): Promise<Dataset> {
  const file = readSections(new ByteReader(bytes, source));
  // Format 117 does not state its encoding: Stata 13 wrote the system's, and haven writes UTF-8.
  const stated = await decoderFor(options.encoding ?? (file.release === 117 ? "windows-1252" : "utf8"), source);
  const decode: Decode = (padded) => {
    const text = padded.includes(0) ? padded.subarray(0, padded.indexOf(0)) : padded;
    return tidy(options.encoding === undefined && isUtf8(text) ? text.toString() : stated(text));
  };
  const labelSets = new Map(file.labelSets.map(({ name, table }) => [decode(name), labelsOf(table, decode)]));
  const names = columnNames(
    file.descriptors.map(({ name }) => decode(name)),
    source,
  );
  const wanted = wantedColumns(names, options.columns, source);
  checkShape(source, file.rows, wanted.length);

  const stored = wanted.map((index): Stored => {
    const [name, descriptor] = [names[index]!, file.descriptors[index]!];
    const column = columnOf(name, descriptor, file, decode);
    const labels = labelSets.get(decode(descriptor.labelSet)) ?? { value_labels: [], user_missing: [] };
    const variable = { name, label: decode(descriptor.label) || undefined, ...labels };
    return { variable, column, toTime: column.type === "number" ? clockOf(decode(descriptor.format)) : undefined };
  });
  return labelledDataset(stored, file.rows, source, options);
}
