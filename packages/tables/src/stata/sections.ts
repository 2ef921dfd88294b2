// Stata data files of formats 117 to 119, as described by StataCorp in `help dta`.

import { InputError } from "@sondage/core";
import type { ByteReader } from "../byte-reader.ts";
import { checkShape } from "../limits.ts";

export const TYPE = { strL: 32768, double: 65526, float: 65527, long: 65528, int: 65529, byte: 65530 };
const WIDTHS = { [TYPE.strL]: 8, [TYPE.double]: 8, [TYPE.float]: 4, [TYPE.long]: 4, [TYPE.int]: 2, [TYPE.byte]: 1 };
const MOST_FIXED_STRING = 2045;

/** Text stays as bytes, which end at the first zero. */
export interface Descriptor {
  name: Buffer;
  label: Buffer;
  format: Buffer;
  /** The name of its set of value labels. */
  labelSet: Buffer;
  type: number;
  /** Its bytes within a row. */
  offset: number;
  width: number;
}

export interface Sections {
  release: number;
  rows: number;
  rowWidth: number;
  descriptors: Descriptor[];
  data: ByteReader;
  /** Long strings, by the variable and observation that first held them: "3,17". */
  strLs: Map<string, Buffer>;
  labelSets: { name: Buffer; table: ByteReader }[];
}

/** Passes a tag if it comes next. */
function passes(reader: ByteReader, tag: string): boolean {
  const found = reader.bytes.toString("latin1", reader.position, reader.position + tag.length) === tag;
  if (found) reader.skip(tag.length);
  return found;
}

function section<T>(reader: ByteReader, name: string, read: () => T): T {
  if (!passes(reader, `<${name}>`)) throw reader.damaged(`its <${name}> part is missing`);
  const content = read();
  if (!passes(reader, `</${name}>`)) throw reader.damaged(`its <${name}> part has the wrong length`);
  return content;
}

function readHeader(reader: ByteReader): { release: number; columns: number; rows: number } {
  const release = Number(section(reader, "release", () => reader.take(3).toString("latin1")));
  if (![117, 118, 119].includes(release)) {
    throw new InputError(
      `${reader.source} is in Stata format ${release}, but only 117 to 119 can be read. In Stata, drop any alias variables and save it again.`,
    );
  }
  reader.littleEndian = section(reader, "byteorder", () => reader.take(3).toString("latin1")) === "LSF";
  const columns = section(reader, "K", () => (release === 119 ? reader.int32() : reader.uint16()));
  const rows = section(reader, "N", () => (release === 117 ? reader.int32() : reader.int64()));
  section(reader, "label", () => reader.skip(release === 117 ? reader.uint8() : reader.uint16()));
  section(reader, "timestamp", () => reader.skip(reader.uint8()));
  if (columns < 1) throw reader.damaged("it has no variables");
  checkShape(reader.source, 1, columns);
  return { release, columns, rows };
}

const nameBytes = (release: number): number => (release === 117 ? 33 : 129);

function readDescriptors(reader: ByteReader, release: number, columns: number): Descriptor[] {
  const texts = (name: string, length: number) =>
    section(reader, name, () => reader.list(columns, () => reader.take(length)));
  const types = section(reader, "variable_types", () => reader.list(columns, () => reader.uint16()));
  const names = texts("varnames", nameBytes(release));
  section(reader, "sortlist", () => reader.skip((columns + 1) * (release === 119 ? 4 : 2)));
  const formats = texts("formats", release === 117 ? 49 : 57);
  const labelSets = texts("value_label_names", nameBytes(release));
  const labels = texts("variable_labels", release === 117 ? 81 : 321);
  let end = 0;
  return types.map((type, i) => {
    const width = type <= MOST_FIXED_STRING ? type : WIDTHS[type];
    if (!width) throw reader.damaged(`a variable has the unknown type ${type}`);
    end += width;
    return {
      name: names[i]!,
      label: labels[i]!,
      format: formats[i]!,
      labelSet: labelSets[i]!,
      type,
      offset: end - width,
      width,
    };
  });
}

function readStrLs(reader: ByteReader, release: number): Map<string, Buffer> {
  const strLs = new Map<string, Buffer>();
  while (passes(reader, "GSO")) {
    const key = `${reader.int32()},${release === 117 ? reader.int32() : reader.int64()}`;
    reader.skip(1);
    strLs.set(key, reader.take(reader.int32()));
  }
  return strLs;
}

function readLabelSets(reader: ByteReader, release: number): Sections["labelSets"] {
  const sets: Sections["labelSets"] = [];
  while (passes(reader, "<lbl>")) {
    const length = reader.int32();
    const name = reader.take(nameBytes(release));
    reader.skip(3);
    sets.push({ name, table: reader.over(reader.take(length)) });
    if (!passes(reader, "</lbl>")) throw reader.damaged("a set of value labels has the wrong length");
  }
  return sets;
}

export function readSections(reader: ByteReader): Sections {
  return section(reader, "stata_dta", () => {
    const { release, columns, rows } = section(reader, "header", () => readHeader(reader));
    section(reader, "map", () => reader.skip(14 * 8));
    const descriptors = readDescriptors(reader, release, columns);
    section(reader, "characteristics", () => {
      while (passes(reader, "<ch>")) reader.skip(reader.int32() + "</ch>".length);
    });
    const rowWidth = descriptors.reduce((sum, { width }) => sum + width, 0);
    const data = section(reader, "data", () => reader.over(reader.take(rows * rowWidth)));
    const strLs = section(reader, "strls", () => readStrLs(reader, release));
    const labelSets = section(reader, "value_labels", () => readLabelSets(reader, release));
    return { release, rows, rowWidth, descriptors, data, strLs, labelSets };
  });
}
