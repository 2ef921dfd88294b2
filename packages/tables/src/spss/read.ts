import { type Column, columnBuilder } from "@sondage/core";
import { ByteReader } from "../byte-reader.ts";
import { columnNames, wantedColumns } from "../header.ts";
import { type Dataset, labelledDataset } from "../labelled.ts";
import { checkShape } from "../limits.ts";
import type { ReadOptions } from "../options.ts";
import { type Decode, remembering } from "../text.ts";
import { openCases } from "./cases.ts";
import { decoderOf, type Field, fieldsOf, variableOf } from "./dictionary.ts";
import { SYSTEM_MISSING } from "./format.ts";
import { readRecords } from "./records.ts";

/** DATE, DATETIME, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE and YMDHMS, which all count seconds from 1582. */
const DATE_FORMATS = [20, 22, 23, 24, 28, 29, 30, 38, 39, 41];
const toTime = (seconds: number): number => seconds * 1000 + Date.UTC(1582, 9, 14);

/** Copies one variable out of each case as it passes through `slots`. */
interface Collector {
  take(row: number): void;
  finish(): Column;
}

function collectorOf({ name, segments }: Field, slots: ByteReader, length: number, decode: Decode): Collector {
  const { slot, width } = segments[0]!;
  if (width === 0) {
    const values = new Float64Array(length);
    return {
      take(row) {
        const value = slots.view.getFloat64(slot * 8, slots.littleEndian);
        values[row] = value === SYSTEM_MISSING ? Number.NaN : value;
      },
      finish: () => ({ type: "number", name, values }),
    };
  }
  const parts = segments.map((each) => slots.bytes.subarray(each.slot * 8, each.slot * 8 + each.width));
  const builder = columnBuilder(name);
  const textOf = remembering(decode);
  return {
    take: (row) => builder.set(row, textOf(parts.length === 1 ? parts[0]! : Buffer.concat(parts))),
    finish: () => builder.finish(length),
  };
}

/** .sav, compressed or not, and .zsav. */
export async function readSpss(bytes: Buffer, source: string, options: ReadOptions): Promise<Dataset> {
  const reader = new ByteReader(bytes, source);
  const records = readRecords(reader);
  const decode = await decoderOf(records, reader, options.encoding);
  const all = fieldsOf(records, reader, decode);
  const names = columnNames(
    all.map((field) => field.name),
    source,
  );
  const fields = wantedColumns(names, options.columns, source).map((index) => all[index]!);

  const slots = reader.over(Buffer.alloc(records.slots * 8));
  const { length, cases } = openCases(reader, records, slots.bytes);
  checkShape(source, length, fields.length);
  const collectors = fields.map((field) => collectorOf(field, slots, length, decode));
  let row = 0;
  for (const _ of cases) {
    for (const collector of collectors) collector.take(row);
    row++;
  }

  const stored = fields.map((field, index) => ({
    variable: variableOf(field, reader, decode),
    column: collectors[index]!.finish(),
    toTime: DATE_FORMATS.includes(field.segments[0]!.formatType) ? toTime : undefined,
  }));
  return labelledDataset(stored, length, source, options);
}
