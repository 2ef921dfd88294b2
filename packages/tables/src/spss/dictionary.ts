import type { ByteReader } from "../byte-reader.ts";
import { inRange, type Variable } from "../labelled.ts";
import { checkShape } from "../limits.ts";
import { type Decode, decoderFor, tidy } from "../text.ts";
import { EXTENSION, MOST_STRING_BYTES, segmentWidths } from "./format.ts";
import type { Records, VariableRecord } from "./records.ts";

/** A variable as the user knows it: one record, or several for a very long string. */
export interface Field {
  name: string;
  segments: VariableRecord[];
}

const CODE_PAGES: Record<number, string> = { 1: "EBCDIC", 20127: "ascii", 28591: "latin1", 65001: "utf8" };

function encodingOf({ extensions }: Records, reader: ByteReader): string {
  const named = extensions.get(EXTENSION.encoding);
  if (named) return named.toString("latin1", 0, 40);
  const machine = extensions.get(EXTENSION.machineIntegers);
  const page = machine ? reader.over(machine.subarray(28)).int32() : 2;
  // Old versions wrote 2 or 3 whatever the encoding was.
  return CODE_PAGES[page] ?? (page > 4 ? `cp${page}` : "windows-1252");
}

/** Turns padded bytes into text. */
export async function decoderOf(records: Records, reader: ByteReader, encoding?: string): Promise<Decode> {
  const decode = await decoderFor(encoding ?? encodingOf(records, reader), reader.source);
  return (bytes) => {
    let end = bytes.length;
    while (end > 0 && (bytes[end - 1] === 32 || bytes[end - 1] === 0)) end--;
    return end === 0 ? "" : tidy(decode(bytes.subarray(0, end)));
  };
}

/** `SHORT=value` pairs. Keys stay as bytes, since a short name may be cut in the middle of a character. */
function pairsOf(bytes: Buffer | undefined): Map<string, Buffer> {
  const pairs = (bytes?.toString("latin1") ?? "").split("\t").map((pair) => pair.split("="));
  return new Map(pairs.map(([key = "", value = ""]) => [key.toUpperCase(), Buffer.from(value, "latin1")]));
}

export function fieldsOf(records: Records, reader: ByteReader, decode: Decode): Field[] {
  const longNames = pairsOf(records.extensions.get(EXTENSION.longNames));
  const longWidths = pairsOf(records.extensions.get(EXTENSION.veryLongStrings));
  const fields: Field[] = [];
  for (let index = 0; index < records.variables.length; ) {
    const first = records.variables[index]!;
    const key = first.name.toString("latin1").replace(/ +$/, "").toUpperCase();
    const width = longWidths.has(key) ? Number(decode(longWidths.get(key)!)) : first.width;
    const count = width <= MOST_STRING_BYTES ? segmentWidths(width).length : 0;
    const segments = records.variables.slice(index, index + count);
    if (count === 0 || segments.length < count) throw reader.damaged("a long text variable is cut short");
    fields.push({ name: decode(longNames.get(key) ?? first.name), segments });
    index += count;
  }
  checkShape(reader.source, 1, fields.length);
  addLongStringCodes(records, reader, decode, new Map(fields.map((field) => [field.name, field.segments[0]!])));
  return fields;
}

/** Strings of more than 8 bytes keep their value labels and missing values in records of their own. */
function addLongStringCodes(records: Records, file: ByteReader, decode: Decode, byName: Map<string, VariableRecord>) {
  const open = (subtype: number) => file.over(records.extensions.get(subtype) ?? Buffer.alloc(0));
  const sized = (reader: ByteReader) => reader.take(reader.int32());
  for (const reader = open(EXTENSION.longStringLabels); reader.remaining > 0; ) {
    const variable = byName.get(decode(sized(reader)));
    reader.skip(4);
    const labels = reader.list(reader.int32(), () => ({ code: sized(reader), label: sized(reader) }));
    if (variable) variable.valueLabels = labels;
  }
  for (const reader = open(EXTENSION.longStringMissing); reader.remaining > 0; ) {
    const variable = byName.get(decode(sized(reader)));
    const [count, length] = [reader.uint8(), reader.int32()];
    const missing = reader.list(count, () => reader.take(length));
    if (variable) variable.missing = missing;
  }
}

export function variableOf({ name, segments }: Field, reader: ByteReader, decode: Decode): Variable {
  const record = segments[0]!;
  const codeOf = (bytes: Buffer) => (record.width === 0 ? reader.over(bytes).float64() : decode(bytes));
  const labels = new Map(record.valueLabels.map(({ code, label }) => [codeOf(code), decode(label)]));
  const missing = new Set(record.missing.map(codeOf));
  for (const code of labels.keys()) if (inRange(code, record.missingRange)) missing.add(code);
  const labelled = (code: number | string) => ({ code, label: labels.get(code) ?? "" });
  return {
    name,
    label: decode(record.label) || undefined,
    value_labels: [...labels.keys()].filter((code) => !missing.has(code)).map(labelled),
    user_missing: [...missing].map(labelled),
    missing_range: record.missingRange,
  };
}
